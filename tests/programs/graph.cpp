// Owners: link, label and share, each through other containers. Journal::note leaks.
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

#define APART __attribute__((noinline))

namespace core
{
class Graph
{
    std::unordered_map<int, std::set<int>> edges;
    std::map<int, std::string> labels;
    std::deque<std::shared_ptr<std::vector<double>>> weights;

  public:
    APART void link(int count)
    {
        for (int i = 0; i < count; i++)
            edges[i / 8].insert(i);
    }
    APART void label(int count)
    {
        for (int i = 0; i < count; i++) {
            std::ostringstream text;
            text << std::string(300, 'v') << i;
            labels.emplace(i, text.str());
        }
    }
    template <class T> APART void share(T count)
    {
        for (T i = 0; i < count; i++)
            weights.push_back(std::make_shared<std::vector<double>>(1000));
    }
};

class Journal
{
    std::list<std::string> entries;

  public:
    APART void note()
    {
        entries.emplace_back(100, 'n');
    }
};
} // namespace core

int main()
{
    core::Graph graph;
    core::Journal journal;
    graph.link(20000);
    graph.label(2000);
    graph.share(100);
    for (int round = 0; round < 3000; round++) {
        journal.note();
        for (volatile int work = 0; work < 8000; work = work + 1)
            ;
    }
}
