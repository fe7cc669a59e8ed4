/* The lock is on a file that is open for writing, because NFS passes only such locks on to its server: a lock
 * on the folder itself would hold on one node. Nothing is ever written to the file. */
#include "io/folder_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/tree.h"

enum { ATTEMPTS_MAX = 100 };

/* The last holder removes the file as it leaves, and a lock on a removed file keeps nobody out. */
static bool is_in_place(int lock, const char *path, struct stat *facts) {
    struct stat named;
    return fstat(lock, facts) == 0 && facts->st_nlink > 0 && lstat(path, &named) == 0 &&
           named.st_ino == facts->st_ino;
}

bool clv_lock_folder(const char *folder, int *lock, clv_error *error) {
    *lock = -1;
    clv_entry entry = clv_entry_at(folder, CLV_LOCK_FILE);
    if (access(folder, W_OK | X_OK) != 0) {
        return clv_fail_for(CLV_CAUSE_SYSTEM, error, "the folder %s cannot be written: %s", folder,
                            strerror(errno));
    }
    if (entry.kind != CLV_ENTRY_ABSENT && entry.kind != CLV_ENTRY_FILE) {
        return clv_refuse(error, "%s is a %s, and Colluvia locks a file of that name; move it away",
                          entry.path.string, clv_entry_noun(&entry));
    }
    for (int attempt = 0; attempt < ATTEMPTS_MAX; attempt++) {
        int file = open(entry.path.string, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (file < 0) {
            return clv_fail_for(CLV_CAUSE_SYSTEM, error, "%s cannot be written: %s", entry.path.string,
                                strerror(errno));
        }
        /* Some network file systems have no locks, which is no reason to stop. */
        bool is_taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!is_taken && is_in_place(file, entry.path.string, &(struct stat){0})) {
            *lock = file;
            return true;
        }
        close(file);
        if (is_taken) {
            break;
        }
    }
    return clv_refuse(error, "another command is writing to %s; choose another folder with --out", folder);
}

void clv_unlock_folder(const char *folder, int lock) {
    clv_entry entry = clv_entry_at(folder, CLV_LOCK_FILE);
    struct stat facts;
    if (is_in_place(lock, entry.path.string, &facts) && facts.st_size == 0) {
        unlink(entry.path.string);
    }
    close(lock);
}
