import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { TimeEvidence } from '../../../shared/contract/checkpoints.ts';
import { countOf } from '../../../shared/model/format.ts';
import { Badge } from '../../components/Badge.tsx';
import { formatMoment } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';

function describe({ kind, at, authority, isOwn }: TimeEvidence): [title: string, words: string] {
  switch (kind) {
    case 'timestamp':
      return ['Timestamped', `${authority} attests that this forecast existed by ${formatMoment(at)}.`];
    case 'checkpoint':
      return [
        'Checkpoint',
        `A checkpoint that ${isOwn ? 'you' : 'its signer'} dated ${formatMoment(at)} covers it. That is proof only to someone who was sent the checkpoint before the close.`,
      ];
    case 'clock':
      return isOwn
        ? ['Local clock', "Only this computer's clock vouches for its time."]
        : ["Signer's clock", "Only its signer's clock vouches for its time."];
    case 'file':
      return ['Time from file', 'Only the file that it came from vouches for its time.'];
  }
}

function caveatsOn({ at, closeKnown, decidedBefore, tooLateAt }: TimeEvidence): string[] {
  return [
    at !== null && !closeKnown && 'The actual close is not on record, so it may have come earlier.',
    decidedBefore > 0 && `${countOf(decidedBefore, 'market')} had already been decided by then.`,
    tooLateAt !== null &&
      `Stronger evidence is dated ${formatMoment(tooLateAt)}, after the close, and does not show that it was in time.`,
  ].filter((caveat) => caveat !== false);
}

/** The strongest evidence for when a forecast was made. */
export function TimeEvidenceBadge({ event, forecast }: { event: string; forecast: string }): ReactElement | null {
  const { data, error } = useQuery(api.checkpoints.evidence.queryOptions({ input: { event } }));
  if (error) return <Badge explain={error.message}>Time not checked</Badge>;
  const evidence = data?.find((one) => one.forecast === forecast);
  if (!evidence) return null;
  const [title, words] = describe(evidence);
  const caveats = caveatsOn(evidence);
  const isProof = evidence.kind === 'timestamp' && caveats.length === 0;
  return (
    <Badge tone={isProof ? 'good' : 'plain'} explain={[words, ...caveats].join(' ')}>
      {title}
    </Badge>
  );
}
