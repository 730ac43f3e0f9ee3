import type { ReactElement, ReactNode } from 'react';

/** Numbers that answer an earlier choice stay in place until the new ones come, faded so that nobody takes them for those. */
export function Updating({ isOutdated, children }: { isOutdated: boolean; children: ReactNode }): ReactElement {
  return (
    <div className={isOutdated ? 'stack outdated' : 'stack'} aria-busy={isOutdated}>
      {children}
    </div>
  );
}
