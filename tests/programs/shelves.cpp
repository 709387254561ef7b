// Owners that an optimizer inlines, several with one bare name. Each holds a different amount.
#include <cstdlib>
#include <map>
#include <string>
#include <unistd.h>
#include <vector>

#ifdef __OPTIMIZE__
#define INLINED inline __attribute__((always_inline))
#else
#define INLINED inline
#endif

void *volatile kept;

namespace shop
{
struct Shelf {
    INLINED void add(int count)
    {
        items.resize(count);
    }
    std::vector<long> items; // NOLINT(misc-non-private-*)
};

struct Ledger {
    std::map<int, std::string> lines; // NOLINT(misc-non-private-*)
    INLINED void add(int number)
    {
        lines[number].assign(1000, 'x');
    }
};

template <typename T> struct Crate {
    std::vector<T> goods; // NOLINT(misc-non-private-*)
    INLINED explicit Crate(int count) : goods(count)
    {
    }
};

// gcc gives these no linkage name.
namespace
{
struct Till {
    INLINED void add()
    {
        kept = malloc(300000);
    }
};
} // namespace
static INLINED void restock()
{
    kept = malloc(200000);
}

extern "C" INLINED void shop_open()
{
    kept = malloc(150000);
}
} // namespace shop

INLINED long operator""_boxes(unsigned long long count)
{
    return !(kept = malloc(count));
}

// In a public function a lambda has a linkage name, with a '#' in it.
INLINED void tidy()
{
    auto sweep = [](int bytes) __attribute__((always_inline))
    {
        kept = malloc(bytes);
    };
    sweep(5000);
}

extern "C" int trade(bool forks)
{
    if (forks && fork())
        return 0;
    auto *shelf = new shop::Shelf;
    auto *ledger = new shop::Ledger;
    shelf->add(100000);
    for (int i = 0; i < 500; i++)
        ledger->add(i);
    kept = new shop::Crate<int>(100000);
    shop::Till().add();
    shop::restock();
    shop::shop_open();
    120000_boxes;
    tidy();
    kept = shelf;
    kept = ledger;
    return 0;
}

#ifndef LIBRARY
int main(int count, char **)
{
    return trade(count > 1);
}
#endif
