import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { ChevronLeft, ChevronRight, ScrollText, SearchX } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Claim, ClaimCursor, ClaimFilter } from '../../../shared/contract/claims.ts';
import { countOf, formatCount, formatPercent } from '../../../shared/model/format.ts';
import { describeDistribution, describeHidden } from '../../../shared/presentation/claim-words.ts';
import { Badge, StandingBadge } from '../../components/Badge.tsx';
import { Button, IconButton, Only } from '../../components/Button.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { TitleButton } from '../../components/Links.tsx';
import { Empty, Loaded } from '../../components/States.tsx';
import { Clipped, type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { showDialog } from '../../state/overlays.ts';
import { ClaimDialog } from './ClaimDialog.tsx';
import { Outcome, splitClaim } from './parts.tsx';

const PAGE = 100;

function ClaimCell({ claim }: { claim: Claim }): ReactElement {
  const [title, label] = splitClaim(claim.claim_text);
  const below = [label, claim.revision_reason && `Revised: ${claim.revision_reason}`].filter(Boolean).join(' · ');
  return (
    <>
      <div className="row">
        <TitleButton title={title} />
        {claim.superseded && <Badge explain="Its forecaster has answered this event again since.">Superseded</Badge>}
        {claim.rule_changes.length > 0 && (
          <Badge tone="warn" explain="Its rule has changed since it was written.">
            Drifted
          </Badge>
        )}
      </div>
      {below && <div className="muted small clip">{below}</div>}
    </>
  );
}

const COLUMNS: Column<Claim>[] = [
  { header: 'Claim', cell: (claim) => <ClaimCell claim={claim} /> },
  {
    header: 'Forecaster',
    width: 184,
    cell: (claim) => <Forecaster name={claim.forecaster} />,
    below: (claim) => <Time at={claim.written_at} />,
  },
  {
    header: 'Belief',
    right: true,
    width: 116,
    cell: (claim) => <Clipped text={describeDistribution(claim)} />,
  },
  {
    header: 'Price',
    className: 'minor',
    meaning: 'The market’s normalized price in the round that the claim answered.',
    right: true,
    width: 64,
    cell: (claim) => <span className="muted">{formatPercent(claim.market_price_at_action)}</span>,
  },
  { header: 'Outcome', width: 78, cell: (claim) => <Outcome outcome={claim.outcome} /> },
  {
    header: 'Provenance',
    className: 'minor',
    width: 104,
    cell: (claim) => <StandingBadge standing={claim.provenance} />,
  },
];

/** The total comes by a query of its own, so it is left out while it lags behind the rows. */
function describePage(first: number, last: number, total: number | undefined): string {
  const span = `${formatCount(first + 1)}–${formatCount(last)}`;
  return total === undefined || total < last ? span : `${span} of ${countOf(total, 'claim')}`;
}

function NoClaims({ onClear }: { onClear?: () => void }): ReactElement {
  return onClear ? (
    <Empty icon={SearchX} title="No claim matches" actions={<Button onPress={onClear}>Clear the filters</Button>}>
      Every word of the search must occur in the event or challenge.
    </Empty>
  ) : (
    <Empty
      icon={ScrollText}
      title="No claims to show"
      actions={
        <>
          <Button to={{ screen: 'events' }}>Forecast an event</Button>
          <Only>
            <Button to={{ screen: 'events', tab: 'templates' }}>Answer a challenge</Button>
          </Only>
        </>
      }
    >
      Every forecast’s probabilities and every challenge’s answers appear here.
    </Empty>
  );
}

/** `onClear` is absent while nothing is filtered. */
export function ClaimList({ filter, onClear }: { filter: ClaimFilter; onClear?: () => void }): ReactElement {
  const key = JSON.stringify(filter);
  const [paging, setPaging] = useState({ key, cursors: [] as ClaimCursor[] });
  const cursors = paging.key === key ? paging.cursors : [];
  const input = { ...filter, from: cursors.at(-1), limit: PAGE };
  const page = useQuery(api.claims.list.queryOptions({ input, placeholderData: keepPreviousData }));
  const count = useQuery(api.claims.count.queryOptions({ input: filter })).data;
  const first = cursors.length * PAGE;
  return (
    <>
      <Loaded query={page} what="claims">
        {({ claims, next }) =>
          claims.length === 0 ? (
            <NoClaims onClear={onClear} />
          ) : (
            <>
              <Table
                boxed
                label="Claims"
                columns={COLUMNS}
                rows={claims}
                onOpen={(claim) => showDialog(<ClaimDialog claim={claim} />)}
                minWidth={590}
                maxHeight="calc(100vh - 310px)"
              />
              <div className="row">
                <span className="grow muted numeric" role="status">
                  {describePage(first, first + claims.length, next ? count?.claims : first + claims.length)}
                </span>
                <IconButton
                  icon={ChevronLeft}
                  label="Newer"
                  isDisabled={cursors.length === 0}
                  onPress={() => setPaging({ key, cursors: cursors.slice(0, -1) })}
                />
                <IconButton
                  icon={ChevronRight}
                  label="Older"
                  isDisabled={!next || page.isPlaceholderData}
                  onPress={() => next && setPaging({ key, cursors: [...cursors, next] })}
                />
              </div>
            </>
          )
        }
      </Loaded>
      {count && count.hidden > 0 && <p className="muted small">{describeHidden(count.hidden)}</p>}
    </>
  );
}
