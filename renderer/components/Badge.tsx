import type { ReactElement, ReactNode } from 'react';
import { Focusable, Tooltip, TooltipTrigger } from 'react-aria-components';

interface ExplainProps {
  text: ReactNode;
  term?: boolean;
  children: ReactNode;
}

/** Says what something means, on hover or focus. A `term` is underlined to show that it will. */
export function Explain({ text, term = true, children }: ExplainProps): ReactElement {
  return (
    <TooltipTrigger delay={200} closeDelay={0} shouldCloseOnPress={false}>
      <Focusable>
        <span className={term ? 'explained term' : 'explained'} role="button" tabIndex={0}>
          {children}
        </span>
      </Focusable>
      <Tooltip className="tooltip" offset={6}>
        {text}
      </Tooltip>
    </TooltipTrigger>
  );
}

export type Tone = 'plain' | 'accent' | 'good' | 'warn' | 'bad';

interface BadgeProps {
  tone?: Tone;
  explain?: string;
  children: ReactNode;
}

export function Badge({ tone = 'plain', explain, children }: BadgeProps): ReactElement {
  const badge = <span className={`badge tone-${tone}`}>{children}</span>;
  return explain ? (
    <Explain text={explain} term={false}>
      {badge}
    </Explain>
  ) : (
    badge
  );
}
