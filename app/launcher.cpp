// graphstep: becomes one of the two programs beside it. Loading Qt and Python takes longer than most runs, so the
// subcommands that need neither go to a program without them. This one loads only the C library.

#include <libgen.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string_view>

int main(int argc, char** argv)
{
    constexpr std::string_view terminalCommands[] = {"info", "shapes", "run", "debug", "convert", "diff", "ops"};
    const bool isTerminal = argc > 1 && std::ranges::count(terminalCommands, std::string_view(argv[1])) > 0;
    // Huge pages for the heaps of the window's threads, which only a new process can ask for.
    if (!isTerminal)
        setenv("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", 0);
    char self[PATH_MAX];
    char program[2 * PATH_MAX] = "/proc/self/exe";
    if (realpath(program, self)) {
        std::snprintf(program, sizeof program, "%s/graphstep-%s", dirname(self), isTerminal ? "terminal" : "window");
        execv(program, argv);
    }
    std::fprintf(stderr, "graphstep: cannot start %s: %m. Build or install GraphStep again.\n", program);
    return EXIT_FAILURE;
}
