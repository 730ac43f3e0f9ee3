import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { formatCount } from '../../../../shared/model/format.ts';
import { Dialog } from '../../../components/Dialog.tsx';
import { Select, TextField } from '../../../components/Fields.tsx';
import { Notice } from '../../../components/Notice.tsx';
import { Loaded } from '../../../components/States.tsx';
import { api } from '../../../state/api.ts';
import { saveFile } from '../../../state/host.ts';

export function ForecastSetDialog({ onClose }: { onClose: () => void }): ReactElement {
  const query = useQuery(api.forecastSets.list.queryOptions());
  const [key, setKey] = useState<string>();
  const [organization, setOrganization] = useState('');
  const [modelOrganization, setModelOrganization] = useState('');
  const choices = (query.data ?? []).map((choice) => ({ ...choice, key: `${choice.round} ${choice.variant}` }));
  const chosen = choices.find((choice) => choice.key === key) ?? choices[0];
  const build = useMutation(api.forecastSets.build.mutationOptions({ meta: { showsOwnError: true } }));
  const save = (): void => {
    if (!chosen) return;
    build.mutate(
      { round: chosen.round, variant: chosen.variant, organization, modelOrganization },
      {
        onSuccess(set) {
          const content = new Blob([`${JSON.stringify(set, null, 2)}\n`], { type: 'application/json' });
          saveFile(`${chosen.round}.${set.organization}.${set.model}.json`, content);
          onClose();
        },
      },
    );
  };
  const isReady = chosen && organization.trim() && modelOrganization.trim() && !build.isPending;
  return (
    <Dialog
      title="Save a ForecastBench forecast set"
      onClose={onClose}
      error={build.error}
      submit={{ label: 'Save', isDisabled: !isReady, onSubmit: save }}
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
                onChange={setKey}
              />
              <TextField label="Your organization" value={organization} onChange={setOrganization} />
              <TextField label="Who made the model" value={modelOrganization} onChange={setModelOrganization} />
            </>
          ) : (
            <Notice>Nobody has answered a ForecastBench round yet. Get one under Import, then ask a model.</Notice>
          )
        }
      </Loaded>
    </Dialog>
  );
}
