import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { useWorkspace } from '../state/api.ts';
import type { Tone } from './Badge.tsx';

const ICONS = { plain: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone = 'plain', action, children }: NoticeProps): ReactElement {
  const Icon = ICONS[tone];
  return (
    <div className={`notice row tone-${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon aria-hidden />
      <div className="grow">{children}</div>
      {action}
    </div>
  );
}

export function Notices({ tone, texts }: { tone: Tone; texts: string[] }): ReactNode {
  return [...new Set(texts)].map((text) => (
    <Notice key={text} tone={tone}>
      {text}
    </Notice>
  ));
}

export function DemoNotice(): ReactElement | null {
  if (!useWorkspace()?.isDemo) return null;
  return (
    <Notice tone="warn">
      What you start here belongs to the demo workspace, and is kept up to date only while the demo is open. Leave the
      demo for real work.
    </Notice>
  );
}
