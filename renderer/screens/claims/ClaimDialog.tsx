import { Coins } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Claim } from '../../../shared/contract/claims.ts';
import { formatPercent } from '../../../shared/model/format.ts';
import { describeDistribution } from '../../../shared/presentation/claim-words.ts';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Facts } from '../../components/Layout.tsx';
import { OutsideLink } from '../../components/Links.tsx';
import { Notice } from '../../components/Notice.tsx';
import { StandingBadge } from '../../components/Standing.tsx';
import { Time } from '../../components/Time.tsx';
import { go } from '../../state/navigation.ts';
import { Revision } from '../event/Rule.tsx';
import { Outcome } from './parts.tsx';
import { PositionDialog } from './PositionDialog.tsx';

const UNSTATED = <span className="muted">Not stated</span>;

function listOf(items: string[]): ReactNode {
  if (items.length === 0) return UNSTATED;
  return (
    <ul className="plain-list">
      {[...new Set(items)].map((item) => (
        <li key={item}>
          <OutsideLink url={item}>{item}</OutsideLink>
        </li>
      ))}
    </ul>
  );
}

function factsOf(claim: Claim): [string, ReactNode][] {
  const { resolution_criteria: criteria, market_price_at_action: price } = claim;
  return [
    ['Claim', claim.claim_text],
    ['Belief', describeDistribution(claim.stated_distribution)],
    ['Market price', price !== null && formatPercent(price)],
    ['Outcome', <Outcome key="outcome" outcome={claim.outcome} />],
    [
      'Criteria',
      criteria === null ? (
        UNSTATED
      ) : (
        <p key="criteria" className="text-block">
          {criteria}
        </p>
      ),
    ],
    ['Resolution source', claim.resolution_source ?? UNSTATED],
    ['Sources cited', listOf(claim.source_set)],
    [
      'Base rate',
      claim.base_rate === null ? UNSTATED : `${formatPercent(claim.base_rate)} among ${claim.reference_class}`,
    ],
    ['Assumptions', listOf(claim.assumptions)],
    ['Forecaster', claim.model_version],
    ['Prompt', claim.prompt_version],
    ['Study', claim.study],
    [
      'Written',
      <span key="written" className="row">
        <Time at={claim.written_at} />
        <StandingBadge standing={claim.provenance} />
      </span>,
    ],
    [
      'Id',
      <code key="id" className="small">
        {claim.claim_id}
      </code>,
    ],
  ];
}

export function ClaimDialog({ claim, onClose }: { claim: Claim; onClose: () => void }): ReactElement {
  const [isStaking, setIsStaking] = useState(false);
  const hasDrifted = claim.rule_changes.length > 0;
  if (isStaking) return <PositionDialog claim={claim} onClose={onClose} />;
  return (
    <Dialog wide title="The claim as it was written" onClose={onClose}>
      <Facts items={factsOf(claim)} />
      {hasDrifted && <Notice tone="warn">Its rule has changed since:</Notice>}
      {hasDrifted && <Revision revision={{ changes: claim.rule_changes }} />}
      {claim.kind === 'challenge' && (
        <div className="row">
          <Button onPress={() => go({ screen: 'event', id: claim.event })}>Open the challenge</Button>
        </div>
      )}
      {claim.kind === 'market' && (
        <div className="row">
          <Button onPress={() => go({ screen: 'event', id: claim.event })}>Open the event</Button>
          {claim.outcome === null && !hasDrifted && claim.provenance !== 'late' && (
            <Button writes icon={Coins} onPress={() => setIsStaking(true)}>
              Take a paper position
            </Button>
          )}
        </div>
      )}
    </Dialog>
  );
}
