/* Random games of Pig and Connect Four in everyday C: a plain board and a quick generator. */

#include <stdint.h>
#include <string.h>

static uint64_t state = 1;

static int below(int count) {
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (int)((state >> 32) * count >> 32);
}

/* Each gives how many of the games the first player won. */

long pig(long games) {
    long wins = 0;
    while (games--) {
        int score[2] = {0, 0}, roller = 0, pot = 0;
        for (;;) {
            if (below(2)) {
                if ((score[roller] += pot) >= 100) break;
            } else {
                int pips = 1 + below(6);
                if (pips != 1) {
                    pot += pips;
                    continue;
                }
            }
            pot = 0;
            roller = !roller;
        }
        wins += !roller;
    }
    return wins;
}

enum { WIDTH = 7, HEIGHT = 6 };
/* It has a rim of empty cells. */
static char board[WIDTH + 2][HEIGHT + 2];

static int ray(int x, int y, int dx, int dy) {
    int length = 0, mover = board[x][y];
    while (board[x += dx][y += dy] == mover) length++;
    return length;
}

static int is_four(int x, int y, int dx, int dy) {
    return ray(x, y, dx, dy) + ray(x, y, -dx, -dy) >= 3;
}

long connect_four(long games) {
    long wins = 0;
    while (games--) {
        int filled[WIDTH + 1] = {0};
        memset(board, 0, sizeof board);
        for (int turn = 0; turn < WIDTH * HEIGHT; turn++) {
            int open[WIDTH], count = 0;
            for (int x = 1; x <= WIDTH; x++)
                if (filled[x] < HEIGHT) open[count++] = x;
            int x = open[below(count)], y = ++filled[x];
            board[x][y] = 1 + turn % 2;
            if (is_four(x, y, 1, 0) || is_four(x, y, 0, 1) || is_four(x, y, 1, 1) || is_four(x, y, 1, -1)) {
                wins += turn % 2 == 0;
                break;
            }
        }
    }
    return wins;
}
