import { messageOf, UserError } from '../../shared/errors.ts';

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function isBusy(error: unknown): boolean {
  return codeOf(error).startsWith('SQLITE_BUSY');
}

export function damaged(file: string, detail: string): UserError {
  return new UserError(`${file} is damaged (${detail}). It was left untouched: restore it from a copy.`);
}

/** Words a storage fault for the user. Any other error is returned as it is. */
export function explainFault(error: unknown, file: string): unknown {
  const code = codeOf(error);
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) return damaged(file, messageOf(error));
  if (/^(SQLITE_FULL|ENOSPC)/.test(code))
    return new UserError(`The disk that holds ${file} is full. Nothing was lost.`);
  if (/^(SQLITE_(READONLY|CANTOPEN|PERM|IOERR)|EACCES|EPERM|EROFS|ENOTDIR|EEXIST)/.test(code)) {
    return new UserError(`Cannot write to ${file} (${messageOf(error)}). Check that its folder is a writable folder.`);
  }
  if (isBusy(error)) return new UserError(`Another program has kept ${file} locked. Try again when it has finished.`);
  return error;
}
