import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { required } from '../../../../shared/model/errors.ts';
import { formatCount } from '../../../../shared/model/format.ts';
import { Select } from '../../../components/Fields.tsx';
import { FormDialog, useForm } from '../../../components/Form.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { Loaded } from '../../../components/States.tsx';
import { api, client } from '../../../state/api.ts';
import { saveFile } from '../../../state/host.ts';

export function ForecastSetDialog(): ReactElement {
  const query = useQuery(api.forecastSets.list.queryOptions());
  const form = useForm({ key: '', organization: '', modelOrganization: '' });
  const { key, ...makers } = form.values;
  const choices = (query.data ?? []).map((choice) => ({ ...choice, key: `${choice.round} ${choice.variant}` }));
  const chosen = choices.find((choice) => choice.key === key) ?? choices[0];
  async function build(): Promise<[name: string, content: Blob]> {
    const { round, variant } = required(chosen, 'round');
    const set = await client.forecastSets.build({ round, variant, ...makers });
    const content = new Blob([`${JSON.stringify(set, null, 2)}\n`], { type: 'application/json' });
    return [`${round}.${set.organization}.${set.model}.json`, content];
  }
  const isReady = chosen && makers.organization.trim() && makers.modelOrganization.trim();
  return (
    <FormDialog
      title="Save a ForecastBench forecast set"
      label="Save"
      form={form}
      isDisabled={!isReady}
      onSubmit={build}
      onDone={(file) => saveFile(...file)}
    >
      <Loaded query={query} what="forecasts">
        {() =>
          chosen ? (
            <>
              <Select
                label="Round and forecaster"
                hint={`Answers ${formatCount(chosen.answered)} of the round's ${formatCount(chosen.questions)} questions. Those with no answer are left out.`}
                value={chosen.key}
                choices={choices.map((choice) => [choice.key, `${choice.round} · ${choice.label}`] as const)}
                onChange={form.bind('key').onChange}
              />
              <form.Text name="organization" label="Your organization" />
              <form.Text name="modelOrganization" label="Who made the model" />
            </>
          ) : (
            <Notice>Nobody has answered a ForecastBench round yet. Get one under Add, then ask a model.</Notice>
          )
        }
      </Loaded>
    </FormDialog>
  );
}
