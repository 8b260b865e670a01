// rapidcheck sin|qsort|sort GROUPS
#include <algorithm>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include <rapidcheck.h>

#include "../bare/spawn_sort.h"
extern "C" {
#include "../subjects/subject.h"
}

using List = std::vector<int>;

// Without this, ranges start narrow and only widen as the test goes on.
template <typename T> static rc::Gen<T> between(T low, T high)
{
    return rc::gen::resize(rc::kNominalSize, rc::gen::inRange<T>(low, high + 1));
}

// RapidCheck has no generator of floats in a range.
static void sine()
{
    static const auto steps = between<int64_t>(0, int64_t{1} << 53);
    double x = double(*steps) * 0x1p-53 * 2000 - 1000;

    RC_ASSERT(std::fabs(std::sin(M_PI - x) - std::sin(x)) <= 1e-12);
}

// Nor has it one of permutations, so the shuffle comes from a drawn seed.
template <typename Sort> static void sorts_alike(Sort sort)
{
    static const auto lengths = between<size_t>(0, 50);
    static const auto ints = between(-1000, 1000), seeds = between(1, 1 << 30);
    List xs = *rc::gen::container<List>(*lengths, ints), shuffled = xs;

    std::shuffle(shuffled.begin(), shuffled.end(), std::minstd_rand(*seeds));
    RC_ASSERT(sort(xs) == sort(shuffled));
}

static List &by_function(List &xs)
{
    sort_ints(xs.data(), xs.size());
    return xs;
}

static std::string by_command(const List &xs)
{
    static char text[TEXT_SIZE];

    return {text, spawn_sort(xs.data(), xs.size(), text)};
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    std::string job = argv[1];
    setenv("RC_PARAMS", ("seed=1 max_success=" + std::string(argv[2])).c_str(), 1);
    return !(job == "sin"     ? rc::check(sine)
             : job == "qsort" ? rc::check([] { sorts_alike(by_function); })
                              : rc::check([] { sorts_alike(by_command); }));
}
