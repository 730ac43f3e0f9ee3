import { useMutation } from '@tanstack/react-query';
import { PlugZap } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { ConfiguredForecaster, Preset } from '../../../shared/contract/forecasters.ts';
import { required, UserError } from '../../../shared/model/errors.ts';
import { modelSettings } from '../../../shared/model/forecaster.ts';
import { RawText } from '../../components/AttemptDialog.tsx';
import { Button } from '../../components/Button.tsx';
import { Dialog } from '../../components/Dialog.tsx';
import { Checkbox, Select, TextField } from '../../components/Fields.tsx';
import { Notice } from '../../components/Notice.tsx';
import { client } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';
import {
  type ForecasterForm,
  formFromPreset,
  formFromSaved,
  NUMBER_FIELDS,
  type TextFieldName,
  toDraft,
} from './forecaster-form.ts';

const EFFORTS = modelSettings.shape.reasoning.unwrap().options.map((effort) => [effort, effort] as const);

interface Props {
  presets: Preset[];
  existing: ConfiguredForecaster | undefined;
  taken: string[];
  onClose: () => void;
}

export function ForecasterDialog({ presets, existing, taken, onClose }: Props): ReactElement {
  const [form, setForm] = useState(() =>
    existing ? formFromSaved(existing, presets) : formFromPreset(required(presets[0], 'preset')),
  );
  const meta = { showsOwnError: true };
  const test = useMutation({
    meta,
    mutationFn: () => client.forecasters.test(toDraft({ ...form, name: form.name || 'Test' })),
  });
  const save = useMutation({
    meta,
    mutationFn() {
      if (!existing && taken.includes(form.name.trim()))
        throw new UserError(`There is already a forecaster named ${form.name}.`);
      return client.forecasters.save(toDraft(form));
    },
    onSuccess({ warnings }) {
      for (const warning of warnings) toast(warning);
      onClose();
    },
  });

  function change(changes: Partial<ForecasterForm>): void {
    test.reset();
    save.reset();
    setForm({ ...form, ...changes });
  }
  const field = (name: TextFieldName): { value: string; onChange: (value: string) => void } => ({
    value: form[name],
    onChange: (value) => change({ [name]: value }),
  });
  const number = (name: keyof typeof NUMBER_FIELDS, placeholder: string): ReactElement => (
    <TextField label={NUMBER_FIELDS[name]} inputMode="decimal" placeholder={placeholder} {...field(name)} />
  );
  const { preset } = form;
  return (
    <Dialog
      title={existing ? `Edit ${existing.name}` : 'Add a forecaster'}
      onClose={onClose}
      error={save.error ?? test.error}
      aside={
        <Button icon={PlugZap} isDisabled={test.isPending} onPress={() => test.mutate()}>
          {test.isPending ? 'Testing…' : 'Test'}
        </Button>
      }
      submit={{ label: 'Save', isDisabled: save.isPending, onSubmit: () => save.mutate() }}
    >
      <div className="columns">
        <TextField
          label="Name"
          required
          autoFocus={!existing}
          readOnly={existing !== undefined}
          maxLength={80}
          {...field('name')}
        />
        <Select
          label="Service"
          value={preset.id}
          choices={presets.map(({ id, label }) => [id, label] as const)}
          onChange={(id) => change(formFromPreset(presets.find((one) => one.id === id) ?? preset, form))}
        />
      </div>
      <TextField label="Base URL" required type="url" hint={preset.hint} {...field('baseUrl')} />
      {preset.needsModel && (
        <div className="columns">
          <TextField label="Model" required placeholder="Its id at that service" {...field('model')} />
          <TextField
            label="Knowledge cutoff"
            type="date"
            max="9999-12-31"
            hint="Without it, every backtest is flagged."
            {...field('cutoff')}
          />
        </div>
      )}
      <div className="columns">
        <TextField
          label="API key"
          type="password"
          placeholder={existing?.key.present ? 'Unchanged' : preset.needsKey ? '' : 'Often none'}
          {...field('key')}
        />
        <TextField label="Or the variable that holds it" {...field('keyEnv')} />
      </div>
      <div className="columns">
        {preset.needsModel ? (
          <>
            {number('inputPerMillion', 'Unknown')}
            {number('outputPerMillion', 'Unknown')}
          </>
        ) : (
          number('perCall', 'Unknown')
        )}
      </div>
      <details>
        <summary>More settings</summary>
        <div className="stack">
          <div className="field-grid">
            {preset.needsModel && (
              <>
                {number('temperature', 'Default')}
                <Select
                  label="Reasoning effort"
                  value={form.reasoning}
                  choices={[[undefined, 'Default'], ...EFFORTS]}
                  onChange={(reasoning) => change({ reasoning })}
                />
                {number('maxOutputTokens', 'Default')}
                {number('contextTokens', 'Unknown')}
              </>
            )}
            {number('samples', 'No pooling')}
            {number('concurrency', '')}
            {number('timeoutSeconds', '')}
          </div>
          {preset.needsModel && (
            <Checkbox
              checked={form.structuredOutput ?? false}
              onChange={(structuredOutput) => change({ structuredOutput })}
            >
              Send the reply’s JSON schema with each request
            </Checkbox>
          )}
        </div>
      </details>
      {test.data && <Notice tone={test.data.ok ? 'good' : 'bad'}>{test.data.message}</Notice>}
      {test.data?.ok === false && test.data.reply && <RawText text={test.data.reply} />}
    </Dialog>
  );
}
