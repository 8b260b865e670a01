// A C++ host whose threads run tests at once, while another allocates and prints.
#include <atomic>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "check.h"

static const ovid_value *throwing(ovid_call *call, void *context)
{
    int x;

    if (!ovid_call_int(call, "x", &x))
        return nullptr;
    if (x > *static_cast<int *>(context))
        throw std::out_of_range("x is too large");
    return ovid_make_int64(call, x);
}

static void work(const ovid_test *shared, int limit)
{
    ovid_test *own = load(STEPS, throwing, &limit);

    for (int round = 0; round < 3; round++) {
        ovid_report *report = run(shared), *thrown = nullptr;
        CHECK(is_int(ovid_finding_input(ovid_report_finding(report, 0), 0, "x"), 50));
        try {
            thrown = run(own);
        } catch (...) {
            fclose(fopen("caught", "w"));
        }
        CHECK(is_int(ovid_finding_input(ovid_report_finding(thrown, 0), 0, "x"), limit));
        CHECK(strstr(ovid_report_text(thrown), "x is too large"));
        ovid_report_free(report);
        ovid_report_free(thrown);
    }
    ovid_test_free(own);
}

int main()
{
    ovid_test *shared = load(STEPS, capped, nullptr);
    std::atomic<bool> done{false};
    std::vector<std::thread> threads;
    std::thread noise([&] {
        for (size_t i = 0; !done; i++) {
            printf("%.0s", std::string(i % 5000, 'x').c_str());
            usleep(i % 64 ? 0 : 1000);
        }
    });

    for (int i = 1; i <= 4; i++)
        threads.emplace_back(work, shared, 100 * i);
    for (auto &thread : threads)
        thread.join();
    done = true;
    noise.join();
    ovid_test_free(shared);
}
