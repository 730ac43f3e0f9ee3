import type { ReactElement } from 'react';
import type { Field } from '../../../shared/shapes/display.ts';
import { Segmented, Select, TextArea, TextField } from '../../components/Fields.tsx';
import { textOf, type Typed } from './form.ts';

function Input({ field, ...bound }: { field: Field; value: string; onChange: (text: string) => void }): ReactElement {
  const { kind, label, hint, placeholder } = field;
  const choices = Object.entries(field.choices ?? {});
  const common = { label, hint, ...bound };
  if (kind === 'menu') return <Select {...common} choices={choices} />;
  if (kind === 'lines' || kind === 'decimals') return <TextArea {...common} rows={3} placeholder={placeholder} />;
  if (kind === 'date') return <TextField {...common} type="date" />;
  if (kind !== 'buttons')
    return <TextField {...common} placeholder={placeholder} inputMode={kind === 'text' ? 'text' : 'decimal'} />;
  return (
    <div className="field stack">
      <span className="field-name">{label}</span>
      <div className="row">
        <Segmented label={label} choices={choices} {...bound} />
      </div>
    </div>
  );
}

/** The inputs that a shape declares, for its rule or its answer. */
export function ShapeFields(props: {
  fields: Field[];
  value: Typed;
  onChange: (typed: Typed) => void;
}): ReactElement[] {
  const { fields, value: typed, onChange } = props;
  return fields.map((field) => (
    <Input
      key={field.name}
      field={field}
      value={textOf(field, typed)}
      onChange={(text) => onChange(new Map(typed).set(field.name, text))}
    />
  ));
}
