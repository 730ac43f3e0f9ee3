import { Coins } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Claim } from '../../../shared/contract/claims.ts';
import { SIMULATED_NAMESPACE } from '../../../shared/model/event-key.ts';
import { formatPercent } from '../../../shared/model/format.ts';
import { describeDistribution } from '../../../shared/presentation/claim-words.ts';
import { VENUE_IDS } from '../../../shared/venues/index.ts';
import { Badge, StandingBadge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Fact, Facts } from '../../components/Layout.tsx';
import { OutsideLink } from '../../components/Links.tsx';
import { Notice } from '../../components/States.tsx';
import { Time } from '../../components/Time.tsx';
import { showDialog } from '../../state/overlays.ts';
import { Revision } from '../event/Rule.tsx';
import { Outcome } from './parts.tsx';
import { TakeDialog } from './TradeDialogs.tsx';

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

function ClaimFacts({ claim }: { claim: Claim }): ReactElement {
  const { resolution_criteria: criteria, market_price_at_action: price, base_rate: rate } = claim;
  return (
    <Facts>
      <Fact name="Claim">{claim.claim_text}</Fact>
      <Fact name="Belief">{describeDistribution(claim)}</Fact>
      <Fact name="Market price">{price !== null && formatPercent(price)}</Fact>
      <Fact name="Outcome">
        <Outcome outcome={claim.outcome} />
      </Fact>
      <Fact name="Criteria">{criteria === null ? UNSTATED : <p className="text-block">{criteria}</p>}</Fact>
      <Fact name="Resolution source">{claim.resolution_source ?? UNSTATED}</Fact>
      <Fact name="Cited or read">{listOf(claim.source_set)}</Fact>
      <Fact name="Base rate">{rate === null ? UNSTATED : `${formatPercent(rate)} among ${claim.reference_class}`}</Fact>
      <Fact name="Assumptions">{listOf(claim.assumptions)}</Fact>
      <Fact name="Reason for revising">{claim.revision_reason}</Fact>
      <Fact name="Forecaster">{claim.forecaster}</Fact>
      <Fact name="Version">{claim.model_version}</Fact>
      <Fact name="Prompt">{claim.prompt_version}</Fact>
      <Fact name="Study">{claim.study}</Fact>
      <Fact name="Written">
        <span className="row">
          <Time at={claim.written_at} />
          <StandingBadge standing={claim.provenance} />
          <Badge>{claim.superseded ? 'Superseded' : 'Current'}</Badge>
        </span>
      </Fact>
      <Fact name="Id">
        <code className="small">{claim.claim_id}</code>
      </Fact>
    </Facts>
  );
}

export function ClaimDialog({ claim }: { claim: Claim }): ReactElement {
  const hasDrifted = claim.rule_changes.length > 0;
  const hasBook = [...VENUE_IDS, SIMULATED_NAMESPACE].some((venue) => claim.event.startsWith(`${venue}:`));
  return (
    <Dialog wide title="The claim as it was written">
      <ClaimFacts claim={claim} />
      {hasDrifted && <Notice tone="warn">Its rule has changed since:</Notice>}
      {hasDrifted && <Revision revision={{ changes: claim.rule_changes }} />}
      <div className="row">
        <Button to={{ screen: 'event', id: claim.event }}>
          Open the {claim.kind === 'market' ? 'event' : 'challenge'}
        </Button>
        {hasBook && claim.outcome === null && !hasDrifted && claim.provenance !== 'late' && (
          <Button writes="forecaster" icon={Coins} onPress={() => showDialog(<TakeDialog claim={claim} />)}>
            Take a paper position
          </Button>
        )}
      </div>
    </Dialog>
  );
}
