import type { ReactElement } from 'react';
import type { ChallengeStatus, Entrant } from '../../../shared/contract/challenges.ts';
import { CHALLENGE_NAMESPACE, makeEventKey } from '../../../shared/model/event-key.ts';
import { withoutOverrides } from '../../../shared/model/overrides.ts';
import type { RuleInWords } from '../../../shared/shapes/wording.ts';
import { Badge, type Tone } from '../../components/Badge.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Facts } from '../../components/Layout.tsx';
import { go } from '../../state/navigation.ts';

const STATUSES: Record<ChallengeStatus, [Tone, string]> = {
  open: ['accent', 'Open'],
  locked: ['plain', 'Locked'],
  due: ['warn', 'Due'],
  settled: ['good', 'Settled'],
  cancelled: ['plain', 'Cancelled'],
};

export function openChallenge(challenge: string): void {
  go({ screen: 'event', id: makeEventKey(CHALLENGE_NAMESPACE, challenge) });
}

export function ChallengeBadge({ status, isByHand }: { status: ChallengeStatus; isByHand?: boolean }): ReactElement {
  const [tone, name] = STATUSES[status];
  return <Badge tone={tone}>{isByHand ? `${name} by a person` : name}</Badge>;
}

export function RuleFacts({ words }: { words: RuleInWords }): ReactElement {
  return <Facts items={words.map(({ term, text }) => [term, text])} />;
}

/** Lets the keyboard open its row. It wraps, since a clipped end would hide the day or the probability. */
export function WholeButton({ text }: { text: string }): ReactElement {
  return (
    <button type="button" className="link inherit words" style={{ whiteSpace: 'normal', textAlign: 'left' }}>
      {text}
    </button>
  );
}

export function labelOf({ name, version }: Entrant): string {
  return withoutOverrides(version > 1 ? `${name} v${version}` : name);
}

export function EntrantName({ entrant }: { entrant: Entrant }): ReactElement {
  return (
    <span className="row" style={{ maxWidth: 180 }}>
      <Forecaster name={entrant.name} label={labelOf(entrant)} />
      <span className="muted small">{entrant.type}</span>
    </span>
  );
}
