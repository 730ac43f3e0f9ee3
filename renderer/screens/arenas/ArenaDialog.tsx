import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Arena } from '../../../shared/contract/arenas.ts';
import { Badge } from '../../components/Badge.tsx';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Checkbox, Select, TextField, toggled } from '../../components/Fields.tsx';
import { Forecaster } from '../../components/Forecaster.tsx';
import { Notice } from '../../components/Notice.tsx';
import { Loaded } from '../../components/States.tsx';
import { api, client } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { VENUE_CHOICES } from '../../components/venues.ts';
import { type ArenaForm, formOf, LABELS, settingsOf } from './form.ts';

function Group({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <div className="row wrap" role="group" aria-label={title} style={{ columnGap: 18 }}>
      <h3 style={{ width: 90 }}>{title}</h3>
      {children}
    </div>
  );
}

function ForecasterChoices({ chosen, onChange }: { chosen: string[]; onChange: (names: string[]) => void }): ReactNode {
  return (
    <Loaded query={useQuery(api.forecasters.list.queryOptions())} what="the forecasters">
      {(all) => {
        const offered = all.filter(({ name, retired }) => !retired || chosen.includes(name));
        if (offered.length === 0) {
          const action = <Button onPress={() => go({ screen: 'settings', tab: 'forecasters' })}>Add a model</Button>;
          return (
            <Notice tone="warn" action={action}>
              An arena needs a model or an agent to ask.
            </Notice>
          );
        }
        return (
          <Group title="Forecasters">
            {offered.map(({ name, price, retired }) => (
              <Checkbox
                key={name}
                checked={chosen.includes(name)}
                onChange={(isIn) => onChange(toggled(chosen, name, isIn))}
              >
                <Forecaster name={name} />
                {(retired || !price) && <Badge tone="warn">{retired ? 'Retired' : 'No price'}</Badge>}
              </Checkbox>
            ))}
          </Group>
        );
      }}
    </Loaded>
  );
}

export function ArenaDialog({
  arena,
  onSaved,
  onClose,
}: {
  arena?: Arena;
  onSaved: (name: string) => void;
  onClose: () => void;
}): ReactElement {
  const [form, setForm] = useState(() => formOf(arena));
  const save = useMutation({
    meta: { showsOwnError: true },
    mutationFn: async () => {
      const settings = settingsOf(form);
      const saved = await (arena
        ? client.arenas.edit({ name: arena.name, newName: form.name, settings })
        : client.arenas.add({ name: form.name, settings }));
      onSaved(saved.name);
    },
  });
  const change = (changed: Partial<ArenaForm>): void => {
    if (save.isError) save.reset();
    setForm((before) => ({ ...before, ...changed }));
  };
  const field = (key: keyof typeof LABELS, hint?: string, placeholder?: string): ReactElement => (
    <TextField
      label={LABELS[key]}
      hint={hint}
      placeholder={placeholder}
      value={form[key]}
      onChange={(text) => change({ [key]: text })}
    />
  );
  return (
    <Dialog
      wide
      title={arena ? `Edit ${arena.name}` : 'New arena'}
      onClose={onClose}
      error={save.error}
      aside={
        !arena && (
          <span className="muted small">
            It starts at once, and spends up to its budget every day until you pause it.
          </span>
        )
      }
      submit={{ label: arena ? 'Save' : 'Start arena', isDisabled: save.isPending, onSubmit: () => save.mutate() }}
    >
      <div className="columns">
        <TextField label="Name" autoFocus maxLength={80} value={form.name} onChange={(name) => change({ name })} />
        {field('dailyBudgetUsd', 'For model calls, in each UTC day. Search services’ fees are extra.')}
        {field('eventsPerDay', 'Spread over categories.')}
      </div>
      <ForecasterChoices chosen={form.forecasters} onChange={(forecasters) => change({ forecasters })} />
      <Group title="Venues">
        {VENUE_CHOICES.map(([venue, name]) => (
          <Checkbox
            key={venue}
            checked={form.venues.includes(venue)}
            onChange={(isIn) => change({ venues: toggled(form.venues, venue, isIn) })}
          >
            {name}
          </Checkbox>
        ))}
      </Group>
      <div className="columns">
        {field('query', undefined, 'Any event')}
        {field('categories', undefined, 'All, or such as: Politics, Sports')}
      </div>
      <div className="columns">
        {field('maxDaysToEnd', 'Later events are skipped.')}
        {field('minVolume', 'In contracts, dollars or mana.')}
        {field('nearCertain', 'Skipped if every market is this sure.')}
      </div>
      <div className="columns">
        <Select<ArenaForm['plan']>
          label="Rounds"
          value={form.plan}
          onChange={(plan) => change({ plan })}
          choices={[
            ['halfway', 'Each halfway to the end'],
            ['horizons', 'At fixed horizons'],
          ]}
        />
        {form.plan === 'halfway'
          ? field('minGapHours', 'Rounds stop once they would fall closer together.')
          : field('hoursBefore', 'One round at each.')}
      </div>
      <Checkbox checked={form.gatherNews} onChange={(gatherNews) => change({ gatherNews })}>
        Gather news for each round, and give every forecaster the same sources
      </Checkbox>
      <Checkbox checked={form.timestamp} onChange={(timestamp) => change({ timestamp })}>
        Timestamp a checkpoint after each round, as a third party's proof that its forecasts came in time
      </Checkbox>
    </Dialog>
  );
}
