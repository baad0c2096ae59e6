/* Integrates y' = -y from y(0) = 1 in single precision, with a million small steps.
   Kahan's sum keeps their rounding errors out, unless -ffast-math optimises it away. */
#include <stdio.h>

int main(void) {
    const float dt = 1e-6f;
    float y = 1, lost = 0;
    puts("t,y");
    for (int step = 1; step <= 1000000; step++) {
        float change = -y * dt - lost;
        float next = y + change;
        lost = (next - y) - change;
        y = next;
        if (step % 100000 == 0) printf("%.1f,%.9g\n", step * 1e-6, y);
    }
    return 0;
}
