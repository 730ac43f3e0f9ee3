import type { ReactElement } from 'react';
import { ToggleButton, ToggleButtonGroup } from 'react-aria-components';
import type { Choice } from './Fields.tsx';

export function Segmented<const Value>({
  label,
  value,
  onChange,
  choices,
}: {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  choices: readonly Choice<Value>[];
}): ReactElement {
  return (
    <ToggleButtonGroup
      className="segmented"
      aria-label={label}
      disallowEmptySelection
      selectedKeys={choices.filter(([one]) => one === value).map(([, name]) => name)}
      onSelectionChange={(names) => {
        const choice = choices.find(([, name]) => names.has(name));
        if (choice) onChange(choice[0]);
      }}
    >
      {choices.map(([, name]) => (
        <ToggleButton key={name} id={name}>
          {name}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
