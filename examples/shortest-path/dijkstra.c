#include <limits.h>
#include <stdbool.h>

enum { MAX_TOWNS = 64 };

/* Dijkstra's algorithm on two-way roads, each given as three numbers: its ends and its length.
 * Returns the distance, or -1 if there is no way. `path` gets the towns from `goal` to `start`. */
int shortest_path(int towns, const int *roads, int road_count, int start, int goal, int *path)
{
    int distance[MAX_TOWNS], previous[MAX_TOWNS] = {0};
    bool settled[MAX_TOWNS] = {false};

    for (int t = 0; t < MAX_TOWNS; t++)
        distance[t] = t == start ? 0 : INT_MAX;
#ifdef FAULTY
    while (distance[goal] == INT_MAX) { /* The bug: the first way found need not be the shortest. */
#else
    while (!settled[goal]) {
#endif
        int here = -1;
        for (int t = 0; t < towns; t++)
            if (!settled[t] && distance[t] < (here < 0 ? INT_MAX : distance[here]))
                here = t;
        if (here < 0)
            return -1;
        settled[here] = true;
        for (const int *road = roads; road < roads + 3 * road_count; road += 3) {
            int there = road[0] == here ? road[1] : road[1] == here ? road[0] : -1;
            if (there >= 0 && distance[here] + road[2] < distance[there]) {
                distance[there] = distance[here] + road[2];
                previous[there] = here;
            }
        }
    }
    for (int t = goal; t != start; t = previous[t])
        *path++ = t;
    *path = start;
    return distance[goal];
}
