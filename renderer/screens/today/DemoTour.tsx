import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { type ScoreSettings, scoreSettings } from '../../../shared/contract/scores.ts';
import { CHALLENGE_NAMESPACE, makeEventKey, SIMULATED_NAMESPACE } from '../../../shared/model/event-key.ts';
import { DEMO } from '../../../shared/presentation/demo.ts';
import { Card } from '../../components/Layout.tsx';
import type { Route } from '../../state/address.ts';
import { api, useWorkspace } from '../../state/api.ts';
import { useFilters } from '../../state/filters.ts';
import { go } from '../../state/navigation.ts';

interface Stop {
  title: string;
  about: string;
  route: Route;
  filter?: ScoreSettings['filter'];
}

const LEADERBOARD: Route = { screen: 'scores', tab: 'leaderboard' };

function stopsWith(numberChallenge: string): Stop[] {
  return [
    { title: 'Skill or luck?', about: 'Sim Sharp has skill, Sim Placebo none', route: LEADERBOARD, filter: {} },
    {
      title: 'An agent’s trace',
      about: 'Each search, page and belief',
      route: { screen: 'event', tab: 'traces', id: makeEventKey(SIMULATED_NAMESPACE, DEMO.tracedId) },
    },
    {
      title: 'An experiment',
      about: 'Does research help a model?',
      route: { screen: 'experiments', tab: 'studies', id: DEMO.experiment },
    },
    { title: 'Track records', about: 'Of a daily challenge', route: LEADERBOARD, filter: { shape: 'number' } },
    {
      title: 'A numeric question',
      about: 'Answered with distributions',
      route: { screen: 'event', id: makeEventKey(CHALLENGE_NAMESPACE, numberChallenge) },
    },
    { title: 'Paper positions', about: 'Open, won and lost', route: { screen: 'claims', tab: 'positions' } },
  ];
}

function visit({ route, filter }: Stop): void {
  go(route);
  if (filter) useFilters.setState({ scores: scoreSettings.parse({ filter }) });
}

/** Leads to what the demo holds, in whichever folder it was made. */
export function DemoTour(): ReactElement | null {
  const experiments = useQuery(api.experiments.list.queryOptions({ enabled: useWorkspace()?.simulated === true }));
  const enabled = experiments.data?.some(({ name }) => name === DEMO.experiment) ?? false;
  const input = { shape: 'number' as const, statuses: ['settled' as const], limit: 1 };
  const [challenge] = useQuery(api.challenges.list.queryOptions({ input, enabled })).data?.challenges ?? [];
  if (!enabled || !challenge) return null;
  return (
    <Card title="In this demo" about="All of it is simulated, and so is your queue below.">
      <ul className="demo-tour plain-list">
        {stopsWith(challenge.id).map((stop) => (
          <li key={stop.title}>
            <button type="button" className="link strong" onClick={() => visit(stop)}>
              {stop.title}
            </button>
            <div className="muted small">{stop.about}</div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
