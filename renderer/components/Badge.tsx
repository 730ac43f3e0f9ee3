import type { ReactElement, ReactNode } from 'react';
import { Explain } from './Explain.tsx';

export type Tone = 'plain' | 'accent' | 'good' | 'warn' | 'bad';

export function Badge({
  tone = 'plain',
  explain,
  children,
}: {
  tone?: Tone;
  explain?: string;
  children: ReactNode;
}): ReactElement {
  const badge = <span className={`badge tone-${tone}`}>{children}</span>;
  return explain ? (
    <Explain text={explain} term={false}>
      {badge}
    </Explain>
  ) : (
    badge
  );
}
