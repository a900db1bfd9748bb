/* Enough of `sh -c` for git to reach a local remote, which it does with: git-upload-pack 'PATH' */
#include <process.h>
#include <string.h>

int main(int count, char **words) {
  char *path = count > 2 ? strchr(words[2], '\'') : NULL;
  if (!path || strncmp(words[2], "git-", 4)) return 127;
  path[-1] = 0;
  path[0] = path[strlen(path) - 1] = '"';
  return _spawnl(_P_WAIT, "C:\\windows\\system32\\git.exe", "git", words[2] + 4, path, NULL);
}
