import type { ReactElement } from 'react';
import type { ImportOptions, ImportReport } from '../../../../shared/contract/imports.ts';
import { binder, Checkbox, type Choice, choicesOf, Select, TextField } from '../../../components/Fields.tsx';
import { FilterMenu } from '../../../components/Menus.tsx';

interface Props {
  report: ImportReport;
  options: ImportOptions;
  onChange: (options: ImportOptions) => void;
}

type Mapped = ImportReport['mapping'][number];

const UNSET: Choice<undefined> = [undefined, 'From the file'];
const ZONES = choicesOf(Intl.supportedValuesOf('timeZone'));
const ENCODINGS = choicesOf(['utf-8', 'utf-16le', 'windows-1252', 'gb18030', 'big5', 'shift_jis', 'windows-1251']);

/** One field of a forecast table. The event may be formed from several columns. */
function FieldMapping({ report, options, onChange, mapped }: Props & { mapped: Mapped }): ReactElement {
  const { field, required, unit } = mapped;
  const columns = options.mapping?.[field] ?? mapped.columns;
  const choices = choicesOf(report.columns.map(({ name }) => name));
  const setColumns = (chosen: string[]): void =>
    onChange({ ...options, mapping: { ...options.mapping, [field]: chosen } });
  const label = `${field}${required ? ' (required)' : ''}`;
  const hasUnit =
    unit !== null || report.problems.some((problem) => problem.field === field && problem.option === 'units');
  return (
    <div className="stack tight">
      {field === 'event' ? (
        <div className="field stack">
          <span className="field-name">{label}</span>
          <FilterMenu label="Columns" value={columns} choices={choices} onChange={setColumns} />
        </div>
      ) : (
        <Select
          label={label}
          value={columns[0]}
          choices={[[undefined, 'None'], ...choices]}
          onChange={(column) => setColumns(column === undefined ? [] : [column])}
        />
      )}
      {hasUnit && (
        <Select
          label={`Unit of ${field}`}
          layout="hidden"
          value={options.units?.[field] ?? unit}
          choices={[
            ...(unit ? [] : [[null, 'Choose the unit…'] as const]),
            ...choicesOf({ fraction: 'As fractions, 0 to 1', percent: 'As percent, 0 to 100' }),
          ]}
          onChange={(chosen) => onChange({ ...options, units: { ...options.units, [field]: chosen ?? undefined } })}
        />
      )}
    </div>
  );
}

export function ImportOptionsForm(props: Props): ReactElement {
  const { report, options, onChange } = props;
  const set = (changes: ImportOptions): void => onChange({ ...options, ...changes });
  const bind = binder(options, set);
  return (
    <details open={report.problemCount > 0 || Object.keys(options).length > 0 || undefined}>
      <summary>How the file is read</summary>
      <div className="stack">
        {report.mapping.length > 0 && (
          <div className="field-grid">
            {report.mapping.map((mapped) => (
              <FieldMapping key={mapped.field} {...props} mapped={mapped} />
            ))}
          </div>
        )}
        <div className="field-grid">
          {report.dataset !== null && (
            <TextField
              label="Data set"
              placeholder={report.dataset}
              value={options.dataset ?? ''}
              onChange={(name) => set({ dataset: name.trim() ? name : undefined })}
            />
          )}
          {report.sheets.length > 1 && (
            <Select label="Sheet" {...bind('sheet')} choices={[UNSET, ...choicesOf(report.sheets)]} />
          )}
          <Select
            label="Order of dates"
            {...bind('dateOrder')}
            choices={[UNSET, ['dmy', 'Day first'], ['mdy', 'Month first']]}
          />
          <Select label="Times with no zone" {...bind('timeZone')} choices={[[undefined, 'UTC'], ...ZONES]} />
          {report.encoding !== null && (
            <Select label="Encoding" {...bind('encoding')} choices={[UNSET, ...ENCODINGS]} />
          )}
        </div>
        <Checkbox checked={options.skipBadRows ?? false} onChange={(skipBadRows) => set({ skipBadRows })}>
          Skip bad rows, and import the rest
        </Checkbox>
        {(options.correctOutcomes || report.problems.some(({ option }) => option === 'correctOutcomes')) && (
          <Checkbox checked={options.correctOutcomes ?? false} onChange={(correctOutcomes) => set({ correctOutcomes })}>
            Correct the workspace's outcomes with this file's
          </Checkbox>
        )}
      </div>
    </details>
  );
}
