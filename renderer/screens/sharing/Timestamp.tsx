import type { ReactElement } from 'react';
import type { CheckedCheckpoint } from '../../../shared/contract/bundles.ts';
import { Badge } from '../../components/Badge.tsx';
import { Time } from '../../components/Time.tsx';

export function Timestamp({ check }: { check: CheckedCheckpoint['timestamp'] }): ReactElement {
  if (!check) return <span className="muted">None</span>;
  if (!check.trusted) {
    return (
      <Badge tone="warn" explain={`${check.problem} If you trust its authority, add that root under Sharing.`}>
        Not trusted
      </Badge>
    );
  }
  return (
    <span>
      <Time at={check.at} /> <span className="muted">by {check.authority}</span>
    </span>
  );
}
