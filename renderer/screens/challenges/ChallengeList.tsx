import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Bot, Target } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { type ChallengeStatus, type ChallengeSummary, NOT_ADVICE } from '../../../shared/contract/challenges.ts';
import { countOf } from '../../../shared/model/format.ts';
import { resultInWords, SHAPE_NAMES } from '../../../shared/presentation/challenge-words.ts';
import { Button } from '../../components/Button.tsx';
import { TitleButton } from '../../components/Links.tsx';
import { Segmented } from '../../components/Segmented.tsx';
import { Empty, Loaded } from '../../components/States.tsx';
import { type Column, Table } from '../../components/Table.tsx';
import { Time } from '../../components/Time.tsx';
import { api } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { AskModels } from './AskModels.tsx';
import { openChallenge, StatusBadge } from './parts.tsx';

const PAGE = 100;
const FILTERS = {
  All: [],
  Open: ['open'],
  Waiting: ['locked', 'due'],
  Ended: ['settled', 'cancelled'],
} satisfies Record<string, ChallengeStatus[]>;
const FILTER_NAMES = Object.keys(FILTERS) as (keyof typeof FILTERS)[];

const COLUMNS: Column<ChallengeSummary>[] = [
  {
    header: 'Question',
    cell: ({ title }) => <TitleButton title={title} />,
  },
  { header: 'Shape', width: 84, cell: ({ rule }) => SHAPE_NAMES[rule.shape] },
  { header: 'Status', width: 150, cell: (challenge) => <StatusBadge challenge={challenge} /> },
  { header: 'Deadline', width: 170, cell: ({ deadline }) => <Time at={deadline} /> },
  { header: 'Entrants', width: 72, right: true, cell: ({ entrants }) => entrants },
  {
    header: 'Result',
    width: 100,
    cell: ({ settlement }) => (
      <div className="clip numeric" title={resultInWords(settlement)}>
        {settlement?.outcome ?? settlement?.value}
      </div>
    ),
  },
];

export function ChallengeList(): ReactElement {
  const [{ filter, offset }, show] = useState<{ filter: keyof typeof FILTERS; offset: number }>({
    filter: 'All',
    offset: 0,
  });
  const [isAsking, setAsking] = useState(false);
  const input = { statuses: FILTERS[filter], limit: PAGE, offset };
  const query = useQuery(api.challenges.list.queryOptions({ input, placeholderData: keepPreviousData }));
  return (
    <Loaded query={query} what="the challenges">
      {({ total, challenges }) =>
        total === 0 && filter === 'All' && !query.isPlaceholderData ? (
          <Empty
            icon={Target}
            title="No challenge yet"
            actions={
              <Button writes onPress={() => go({ screen: 'events', tab: 'templates' })}>
                Start from a template
              </Button>
            }
          >
            A challenge freezes its rule before anyone answers, and settles from public data. Templates cover prices and
            the US jobs report.
          </Empty>
        ) : (
          <>
            <div className="row">
              <Segmented
                label="Status"
                value={filter}
                onChange={(next) => show({ filter: next, offset: 0 })}
                choices={FILTER_NAMES.map((name) => [name, name])}
              />
              <span className="grow muted small">{countOf(total, 'challenge')}</span>
              {offset > 0 && <Button onPress={() => show({ filter, offset: offset - PAGE })}>Previous</Button>}
              {offset + PAGE < total && <Button onPress={() => show({ filter, offset: offset + PAGE })}>Next</Button>}
              <Button writes icon={Bot} onPress={() => setAsking(true)}>
                Ask models
              </Button>
            </div>
            {total === 0 ? (
              <p className="muted">None has this status. Choose All to see the rest.</p>
            ) : (
              <Table
                label="Challenges"
                boxed
                minWidth={760}
                columns={COLUMNS}
                rows={challenges}
                keyOf={({ id }) => id}
                onOpen={({ id }) => openChallenge(id)}
              />
            )}
            <p className="muted small">{NOT_ADVICE}</p>
            {isAsking && (
              <AskModels
                onStarted={(run) => go({ screen: 'experiments', tab: 'runs', id: String(run) })}
                onClose={() => setAsking(false)}
              />
            )}
          </>
        )
      }
    </Loaded>
  );
}
