import { useField, useForm as useFormApi, useStore } from '@tanstack/react-form';
import { type ComponentProps, type ReactElement, useState } from 'react';
import { Checkbox, Checkboxes, type Choice, Select, TextArea, TextField } from './Fields.tsx';

/** The names of the fields that hold such a value. */
type Holding<Values, Value> = { [Name in keyof Values]: Values[Name] extends Value ? Name : never }[keyof Values];

type Bound<Props, Name> = Omit<Props, 'name' | 'value' | 'checked' | 'onChange'> & { name: Name };

/** What has been typed, and the controls that are bound to it by name. */
export interface Form<Values> {
  values: Values;
  set: (changes: Partial<Values>) => void;
  /** For a control of any other kind. */
  bind: <Name extends keyof Values>(name: Name) => { value: Values[Name]; onChange: (value: Values[Name]) => void };
  Text: (props: Bound<ComponentProps<typeof TextField>, Holding<Values, string>>) => ReactElement;
  Area: (props: Bound<ComponentProps<typeof TextArea>, Holding<Values, string>>) => ReactElement;
  Check: (props: Bound<ComponentProps<typeof Checkbox>, Holding<Values, boolean | undefined>>) => ReactElement;
  Checks: (props: Bound<ComponentProps<typeof Checkboxes<string>>, Holding<Values, string[]>>) => ReactElement;
  Select: <Name extends keyof Values>(
    props: Bound<Omit<ComponentProps<typeof Select>, 'choices'>, Name> & {
      choices: readonly Choice<Values[NoInfer<Name>]>[];
    },
  ) => ReactElement;
}

type Controls<Values> = Omit<Form<Values>, 'values' | 'set' | 'bind'>;

/** The library's own types of names and values cannot be worked out for a generic form, so `Form` states them. */
export function useForm<Values extends object>(initial: Values | (() => Values)): Form<Values> {
  const [defaultValues] = useState(initial);
  const form = useFormApi({ defaultValues: defaultValues as Record<string, unknown> });
  const values = useStore(form.store, (state) => state.values) as Values;
  // Made once, since a control of a new identity would lose the focus.
  const [controls] = useState((): Controls<Values> => {
    function useBound<Value>(name: keyof Values): { value: Value; onChange: (value: Value) => void } {
      const field = useField({ form, name: String(name) });
      return { value: field.state.value as Value, onChange: field.handleChange };
    }
    return {
      Text: function Text({ name, ...props }) {
        return <TextField {...props} {...useBound<string>(name)} />;
      },
      Area: function Area({ name, ...props }) {
        return <TextArea {...props} {...useBound<string>(name)} />;
      },
      Checks: function Checks({ name, ...props }) {
        return <Checkboxes {...props} {...useBound<string[]>(name)} />;
      },
      Select: function Choose({ name, ...props }) {
        return <Select<unknown> {...props} {...useBound(name)} />;
      },
      Check: function Check({ name, ...props }) {
        const { value = false, onChange } = useBound<boolean | undefined>(name);
        return <Checkbox {...props} checked={value} onChange={onChange} />;
      },
    };
  });
  return {
    ...controls,
    values,
    set: (changes) => Object.entries(changes).forEach(([name, value]) => form.setFieldValue(name, value)),
    bind: (name) => ({ value: values[name], onChange: (value) => form.setFieldValue(String(name), value) }),
  };
}
