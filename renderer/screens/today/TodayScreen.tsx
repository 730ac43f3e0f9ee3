import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Bell } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Button, Only } from '../../components/Button.tsx';
import { Select } from '../../components/Fields.tsx';
import { Page } from '../../components/Layout.tsx';
import { Failed, Loading, Notice } from '../../components/States.tsx';
import { api, useHasRole, useWorkspace } from '../../state/api.ts';
import { usePreferences } from '../../state/preferences.ts';
import { WelcomeScreen } from '../welcome/WelcomeScreen.tsx';
import { Chores } from './Chores.tsx';
import { DemoTour } from './DemoTour.tsx';
import { Queue } from './Queue.tsx';

const PAGE = 25;

function FirstModel(): ReactElement | null {
  const models = useQuery(api.forecasters.list.queryOptions()).data;
  const workspace = useWorkspace();
  if (workspace?.isReadOnly || workspace?.isDemo || models?.length !== 0) return null;
  return (
    <Notice action={<Button to={{ screen: 'settings', tab: 'forecasters' }}>Get a model</Button>}>
      There is no model to ask yet. A small open one runs on this computer, with no key.
    </Notice>
  );
}

export function TodayScreen(): ReactElement {
  const isOwner = useHasRole('owner');
  const isEmpty = useWorkspace()?.events === 0 && isOwner;
  const name = usePreferences(({ ownName }) => (ownName === 'Me' ? undefined : ownName));
  const [limit, setLimit] = useState(PAGE);
  const queue = useQuery(api.today.queue.queryOptions({ input: { name, limit }, placeholderData: keepPreviousData }));
  const arenas = useQuery(api.arenas.list.queryOptions({ enabled: isEmpty }));
  const { data: today, error, refetch } = queue;
  if (error) return <Failed what="what needs you" error={error} retry={refetch} />;
  if (!today || arenas.isLoading) return <Loading what="what needs you" />;
  if (isEmpty && arenas.data?.length === 0) return <WelcomeScreen />;
  const people = [...new Set([today.name, ...today.people])];
  const actions = (
    <>
      {people.length > 1 && (
        <Select
          label="Queue of"
          layout="inline"
          value={today.name}
          choices={people.map((one) => [one, one] as const)}
          onChange={(ownName) => usePreferences.setState({ ownName })}
        />
      )}
      <Only>
        <Button icon={Bell} to={{ screen: 'settings', tab: 'alerts' }}>
          Alerts
        </Button>
      </Only>
    </>
  );
  return (
    <Page title="Today" actions={actions}>
      {isOwner && today.people.length === 0 && <FirstModel />}
      {isOwner && <DemoTour />}
      <Chores chores={today.chores} />
      <Queue key={today.name} today={today} refetch={refetch} onMore={() => setLimit(limit + 4 * PAGE)} />
    </Page>
  );
}
