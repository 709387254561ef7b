// Indexes words with standard containers and a lambda, so that each owner lies under library code.
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace words
{
using Index = std::map<std::string, std::vector<int>>;

__attribute__((noinline)) std::vector<std::string> read(int count)
{
    std::vector<std::string> text;
    text.reserve(static_cast<size_t>(count));
    for (int i = 0; i < count; i++)
        text.push_back("a-rather-long-word-number-" + std::to_string(i % 900));
    return text;
}

__attribute__((noinline)) void each(const std::vector<std::string> &text,
                                    const std::function<void(const std::string &, int)> &visit)
{
    int position = 0;
    for (const std::string &word : text)
        visit(word, position++);
}
} // namespace words

int main()
{
    std::vector<std::string> text = words::read(9000);
    words::Index index;
    words::each(text, [&](const std::string &word, int at) { index[word].push_back(at); });
    return index.empty() ? 1 : 0;
}
