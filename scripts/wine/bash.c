/* Hands `bash -c SCRIPT` to Linux's bash, for tests that act out an agent's command. Wine can start
   a Linux program but not wait for it, so the script and its exit code go through files. */
#include <process.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

/* Drive Z: is Linux's root. */
static char *on_linux(const char *path) {
  char *copy = strdup(path + 2);
  for (char *letter = copy; *letter; letter++)
    if (*letter == '\\') *letter = '/';
  return copy;
}

/* Respells each quoted path on drive Z: in place. */
static void respell_paths(char *script) {
  for (char *letter = script; (letter = strstr(letter, "'Z:\\"));) {
    memmove(letter + 1, letter + 3, strlen(letter + 3) + 1);
    for (letter++; *letter && *letter != '\''; letter++)
      if (*letter == '\\') *letter = '/';
  }
}

int main(int count, char **words) {
  char script[MAX_PATH], status[MAX_PATH + 8], line[MAX_PATH + 32];
  /* Linux's git cannot follow the links between worktrees that the Windows port made. */
  if (count == 3 && !strncmp(words[2], "git worktree ", 13) && !strpbrk(words[2], "'\"$;&|<>*"))
    return _spawnl(_P_WAIT, "C:\\windows\\system32\\git.exe", words[2], NULL);
  if (count != 3 || !GetTempFileNameA(getenv("TMP"), "sh", 0, script)) return 127;
  respell_paths(words[2]);
  sprintf(status, "%s.code", script);
  FILE *file = fopen(script, "wb");
  fprintf(file, "export PATH=/usr/bin:/bin HOME='%s'\n(%s\n)\n", on_linux(getenv("USERPROFILE")), words[2]);
  fputs("echo $? >\"$0.draft\"; mv \"$0.draft\" \"$0.code\"\n", file);
  fclose(file);

  STARTUPINFOA startup = {sizeof startup};
  PROCESS_INFORMATION child;
  sprintf(line, "bash \"%s\"", on_linux(script));
  if (!CreateProcessA("Z:\\bin\\bash", line, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &child)) return 127;
  int code = 127;
  for (int tries = 0; tries < 3000 && !(file = fopen(status, "r")); tries++) Sleep(20);
  if (file) fscanf(file, "%d", &code);
  return code;
}
