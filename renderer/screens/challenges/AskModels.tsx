import { useQuery } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { formatCount } from '../../../shared/model/format.ts';
import { readTyped } from '../../../shared/presentation/typed-numbers.ts';
import { Button } from '../../components/Button.tsx';
import { Checkboxes } from '../../components/Fields.tsx';
import { Figures } from '../../components/Figures.tsx';
import { forecasterChoices } from '../../components/Forecaster.tsx';
import { FormDialog } from '../../components/FormDialog.tsx';
import { Notice, Notices } from '../../components/Notice.tsx';
import { api, client } from '../../state/api.ts';
import { go } from '../../state/navigation.ts';
import { CapField, costFigure } from '../experiments/runs/Spending.tsx';

interface Props {
  /** Every open one, if absent. */
  challenges?: string[];
  onStarted: (run: number) => void;
  onClose: () => void;
}

export function AskModels({ challenges, onStarted, onClose }: Props): ReactElement {
  const models = useQuery(api.forecasters.list.queryOptions()).data?.filter(
    ({ retired, settings }) => !retired && settings.provider !== 'prophet-agent',
  );
  const [chosen, setChosen] = useState<string[]>();
  const [cap, setCap] = useState('');
  const forecasters = chosen ?? models?.filter(({ key }) => key.present || !key.required).map(({ name }) => name) ?? [];
  const request = { challenges, forecasters, maxCostUsd: readTyped(cap) };
  const enabled = forecasters.length > 0 && !Number.isNaN(request.maxCostUsd);
  const { data: estimate, error } = useQuery(api.challenges.estimate.queryOptions({ input: request, enabled }));
  const isReady = estimate !== undefined && estimate.calls > 0 && estimate.problems.length === 0;
  return (
    <FormDialog
      title={`Ask models about ${challenges ? 'this challenge' : 'every open challenge'}`}
      label="Ask"
      error={error}
      isDisabled={!isReady}
      onSubmit={() => client.challenges.ask(request)}
      onDone={({ run }) => run && onStarted(run.id)}
      onClose={onClose}
    >
      <p className="muted">
        A model is shown the rule and the template’s earlier results. It gets no news, no live price and nobody’s
        answer.
      </p>
      {models?.length === 0 && (
        <Notice action={<Button onPress={() => go({ screen: 'settings', tab: 'forecasters' })}>Set one up</Button>}>
          There is no model to ask yet.
        </Notice>
      )}
      <Checkboxes
        label="Models"
        choices={forecasterChoices(models?.map(({ name }) => name) ?? [])}
        value={forecasters}
        onChange={setChosen}
      />
      <CapField value={cap} onChange={setCap} />
      {estimate && (
        <>
          <Figures
            items={[
              {
                name: 'Calls',
                value: formatCount(estimate.calls),
                note:
                  estimate.alreadyAnswered > 0 && `${formatCount(estimate.alreadyAnswered)} already answered or closed`,
              },
              costFigure(estimate.costUsd),
            ]}
          />
          <Notices tone="warn" texts={estimate.warnings} />
          <Notices tone="bad" texts={estimate.problems} />
        </>
      )}
    </FormDialog>
  );
}
