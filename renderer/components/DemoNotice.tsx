import type { ReactElement } from 'react';
import { Notice } from './Notice.tsx';
import { useWorkspace } from '../state/api.ts';

export function DemoNotice(): ReactElement | null {
  if (!useWorkspace()?.isDemo) return null;
  return (
    <Notice tone="warn">
      What you start here belongs to the demo workspace, and is kept up to date only while the demo is open. Leave the
      demo for real work.
    </Notice>
  );
}
