import type { ReactElement } from 'react';
import type { ChallengeStatus } from '../../../shared/contract/challenges.ts';
import { CHALLENGE_NAMESPACE, makeEventKey } from '../../../shared/model/event-key.ts';
import type { RuleInWords } from '../../../shared/shapes/wording.ts';
import { Badge, type Tone } from '../../components/Badge.tsx';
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
