/* Gives files to the fuzz targets, without libFuzzer. A file's folder names its target. */
#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* In a block of just its size, so that the sanitizer sees a read past the end. */
static void replay(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file || fstat(fileno(file), &status) != 0)
        fatal(EXIT_USAGE, "can't read %s", path);
    size_t size = (size_t)status.st_size;
    char *input = must_have(malloc(MAX(size, (size_t)1)));
    REQUIRE(fread(input, 1, size, file) == size && fclose(file) == 0);
    char *folder = must_have(strdup(path));
    char *slash = strrchr(folder, '/');
    REQUIRE(slash != NULL);
    *slash = '\0';
    slash = strrchr(folder, '/');
    run_target(find_target(slash ? slash + 1 : folder), (cordon_text){ input, size });
    free(folder);
    free(input);
}

int main(int argc, char **argv)
{
    if (argc < 2)
        fatal(EXIT_USAGE, "give the files to replay");
    for (int index = 1; index < argc; index++) {
        (void)fprintf(stderr, "%s\n", argv[index]);
        replay(argv[index]);
    }
    return EXIT_SUCCESS;
}
