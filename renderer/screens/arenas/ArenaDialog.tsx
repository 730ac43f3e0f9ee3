import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { type Arena, CHALLENGE_LEAD_HOURS } from '../../../shared/contract/arenas.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { attempt, type Form, FormDialog, useForm } from '../../components/Form.tsx';
import { FilterMenu } from '../../components/Menus.tsx';
import { Notice, Notices, Query } from '../../components/States.tsx';
import { VENUE_CHOICES } from '../../components/venues.ts';
import { api, client } from '../../state/api.ts';
import { replace } from '../../state/navigation.ts';
import { type ArenaForm, FIELDS, type Field, formOf, settingsOf } from './form.ts';

function ForecasterChoices({ form }: { form: Form<ArenaForm> }): ReactNode {
  return (
    <Query of={api.forecasters.list.queryOptions()} what="the forecasters">
      {(all) => {
        const offered = all.filter(({ name, retired }) => !retired || form.values.forecasters.includes(name));
        if (offered.length === 0) {
          const action = <Button to={{ screen: 'settings', tab: 'forecasters' }}>Add a model</Button>;
          return (
            <Notice tone="warn" action={action}>
              An arena needs a model or an agent to ask.
            </Notice>
          );
        }
        const choices = offered.map(({ name, price, retired }): [string, ReactNode] => [
          name,
          <>
            <Forecaster name={name} />
            {(retired || !price) && <Badge tone="warn">{retired ? 'Retired' : 'No price'}</Badge>}
          </>,
        ]);
        return <form.Checks inRow name="forecasters" label="Forecasters" choices={choices} />;
      }}
    </Query>
  );
}

export function ArenaDialog({ arena }: { arena?: Arena }): ReactElement {
  const form = useForm(`arena ${arena?.name ?? ''}`, () => formOf(arena));
  const templates = useQuery(api.challenges.templates.queryOptions()).data ?? [];
  // A name has no bearing on it, and may be typed last.
  const { value: typed } = attempt(() => settingsOf({ ...form.values, name: 'Any' }));
  const review = useQuery(
    api.arenas.review.queryOptions({
      input: typed ? { name: arena?.name, settings: typed } : skipToken,
      placeholderData: typed && keepPreviousData,
    }),
  ).data;
  function save(): Promise<Arena> {
    const { name } = form.values;
    // A draft may be older than a change under Publishing.
    const settings = { ...settingsOf(form.values), publish: arena?.settings.publish ?? null };
    return arena
      ? client.arenas.edit({ name: arena.name, newName: name, settings })
      : client.arenas.add({ name, settings });
  }
  const field = (name: Field, hint?: string, placeholder?: string): ReactElement => (
    <form.Text name={name} label={FIELDS[name][0]} hint={hint} placeholder={placeholder} />
  );
  return (
    <FormDialog
      wide
      title={arena ? `Edit ${arena.name}` : 'New arena'}
      label={arena ? 'Save' : 'Start arena'}
      aside={!arena && 'It starts at once, and spends up to its budget every day until you pause it.'}
      form={form}
      onSubmit={save}
      onDone={({ name }) => replace({ screen: 'arenas', id: name })}
    >
      <div className="columns">
        <form.Text name="name" label="Name" autoFocus maxLength={80} />
        {field('dailyBudgetUsd', 'For model calls and search fees, in each UTC day.')}
      </div>
      <ForecasterChoices form={form} />
      <Notices tone="warn" texts={review?.problems ?? []} />
      <div className="stack tight" role="group" aria-label="Challenges">
        <span className="field-name">
          Challenges, each asked once, {CHALLENGE_LEAD_HOURS} hours before its deadline
        </span>
        <div className="row wrap checks">
          <FilterMenu
            label="Publish from templates"
            value={form.values.templates}
            choices={templates.map(({ id, name }) => [id, name])}
            onChange={form.bind('templates').onChange}
          />
          <form.Check name="challenges">Every open challenge of this workspace</form.Check>
        </div>
      </div>
      <form.Checks inRow name="venues" label="Venues" choices={VENUE_CHOICES} />
      {form.values.venues.length > 0 && (
        <>
          <div className="columns">
            {field('eventsPerDay', 'Spread over categories.')}
            {field('query', undefined, 'Any event')}
            {field('categories', undefined, 'All, or such as: Politics, Sports')}
          </div>
          <div className="columns">
            {field('maxDaysToEnd', 'Later events are skipped.')}
            {field('minVolume', 'In contracts, dollars or mana.')}
            {field('nearCertain', 'Skipped if every market is this sure.')}
          </div>
          <div className="columns">
            <form.Select
              name="plan"
              label="Rounds"
              choices={[
                ['halfway', 'Each halfway to the end'],
                ['horizons', 'At fixed horizons'],
              ]}
            />
            {form.values.plan === 'halfway'
              ? field('minGapHours', 'Rounds stop once they would fall closer together.')
              : field('hoursBefore', 'One round at each.')}
          </div>
        </>
      )}
      <Notices tone="warn" texts={review?.warnings ?? []} />
      <form.Check name="gatherNews">Gather news for each round, and give every forecaster the same sources</form.Check>
      <form.Check name="timestamp">
        Timestamp a checkpoint after each round, as a third party's proof that its forecasts came in time
      </form.Check>
    </FormDialog>
  );
}
