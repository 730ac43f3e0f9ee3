import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { FEEDS } from '../../../shared/feeds/index.ts';
import { onlineFeed } from '../../../shared/model/resolver.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { type Choice, Select, TextField } from '../../components/Fields.tsx';
import type { Form } from '../../components/Form.tsx';
import { type DraftForm, isRelease, type SourceForm } from './draft-form.ts';

const MOST_FALLBACKS = 5;
const KINDS: Choice<SourceForm['kind']>[] = [
  ...onlineFeed.shape.kind.options.map((kind): Choice<SourceForm['kind']> => [kind, FEEDS[kind].title]),
  ['csv', 'A local CSV file'],
];
const NOT_ONLINE = {
  csv: ['Column', 'close'],
  manual: ['Name of the source', 'Where the answer is published'],
} as const;

function OneSource({
  label,
  choices,
  value,
  onChange,
}: {
  label: string;
  choices: typeof KINDS;
  value: SourceForm;
  onChange: (value: SourceForm) => void;
}): ReactElement {
  const [name, example] =
    value.kind === 'csv' || value.kind === 'manual' ? NOT_ONLINE[value.kind] : ['Series', FEEDS[value.kind].example];
  return (
    <>
      <Select label={label} choices={choices} value={value.kind} onChange={(kind) => onChange({ ...value, kind })} />
      {value.kind === 'csv' && (
        <TextField
          label="File"
          placeholder="prices.csv"
          hint="In the workspace's folder, with a date column"
          value={value.file}
          onChange={(file) => onChange({ ...value, file })}
        />
      )}
      <TextField
        label={name}
        placeholder={example}
        value={value.series}
        onChange={(series) => onChange({ ...value, series })}
      />
    </>
  );
}

export function SourceFields({ form }: { form: Form<DraftForm> }): ReactElement {
  const { source, fallbacks } = form.values;
  const setFallbacks = form.bind('fallbacks').onChange;
  const isFed = source.kind !== 'manual';
  return (
    <>
      <div className="columns">
        <OneSource
          label="Source"
          choices={[...KINDS, ['manual', 'A person, with evidence']]}
          {...form.bind('source')}
        />
        {isFed && (
          <form.Text
            name="period"
            label={isRelease(source) ? 'First day of the period' : 'Day of the close'}
            type="date"
          />
        )}
      </div>
      {isFed &&
        fallbacks.map((fallback, index) => (
          <div className="row" key={index} role="group" aria-label={`Fallback ${index + 1}`}>
            <div className="columns grow">
              <OneSource
                label="Fallback"
                choices={KINDS}
                value={fallback}
                onChange={(next) => setFallbacks(fallbacks.with(index, next))}
              />
            </div>
            <IconButton
              icon={X}
              label="Remove this fallback"
              onPress={() => setFallbacks(fallbacks.toSpliced(index, 1))}
            />
          </div>
        ))}
      {isFed && (
        <div className="row">
          <Button
            icon={Plus}
            isDisabled={fallbacks.length >= MOST_FALLBACKS}
            onPress={() => setFallbacks([...fallbacks, { kind: 'yahoo', series: '', file: '' }])}
          >
            Add a fallback
          </Button>
          {[source, ...fallbacks].some(isRelease) && (
            <form.Check name="change">Take the change from the period before</form.Check>
          )}
        </div>
      )}
    </>
  );
}
