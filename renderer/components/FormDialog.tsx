import { useMutation } from '@tanstack/react-query';
import { type ComponentProps, type ReactElement, type ReactNode, useState } from 'react';
import { UserError } from '../../shared/model/errors.ts';
import { Button } from './Button.tsx';
import { Dialog } from './Dialog.tsx';
import type { TextField } from './Fields.tsx';
import { useForm } from './Form.tsx';
import { Spinner } from './States.tsx';

interface Props<Input, Result> extends Omit<ComponentProps<typeof Dialog>, 'submit'> {
  /** On its main button. */
  label: string;
  /** Once this form changes, the last failure is no longer shown. */
  form?: { values: unknown };
  /** Reads the form. While it throws a `UserError`, the footer says what is lacking and nothing can be sent. */
  read?: () => Input;
  isDisabled?: boolean;
  onSubmit: (input: Input) => Promise<Result>;
  /** Another way to send it, at the left of the footer. */
  other?: false | { label: string; isDisabled?: boolean; onSubmit: () => Promise<Result> };
  /** Follows the closing, unless the user has cancelled in the meantime. */
  onDone?: (result: Result) => void;
  /** Its owner shows something else in its place. */
  staysOpen?: boolean;
}

/** What a form says, or what it still lacks. */
export function attempt<Value>(
  read: () => Value,
): { value: Value; lacks?: undefined } | { value?: undefined; lacks: string } {
  try {
    return { value: read() };
  } catch (error) {
    if (error instanceof UserError) return { lacks: error.message };
    throw error;
  }
}

/** A dialog that sends something: once at a time, closing on success and showing a failure. */
export function FormDialog<Result, Input = undefined>(props: Props<Input, Result>): ReactElement {
  const { label, form, read, isDisabled, onSubmit, other, onDone, staysOpen, aside, error, ...dialog } = props;
  const sending = useMutation({
    mutationFn: ({ act }: { act: () => Promise<Result>; values: unknown }) => act(),
    meta: { showsOwnError: true },
    // What is sent or comes back may be a key.
    gcTime: 0,
  });
  function onSuccess(result: Result): void {
    if (!staysOpen) dialog.onClose();
    onDone?.(result);
  }
  const send = (act: () => Promise<Result>): void => sending.mutate({ act, values: form?.values }, { onSuccess });
  const { value, lacks } = attempt(() => read?.() as Input);
  const isCurrent = sending.variables?.values === form?.values;
  const isSent = sending.isPending || (sending.isSuccess && isCurrent);
  return (
    <Dialog
      {...dialog}
      error={(isCurrent && sending.error) || error}
      submit={{
        label,
        isDisabled: isDisabled || isSent || lacks !== undefined,
        onSubmit: () => send(() => onSubmit(value as Input)),
      }}
      aside={
        <>
          {other && (
            <Button isDisabled={other.isDisabled || isSent} onPress={() => send(other.onSubmit)}>
              {other.label}
            </Button>
          )}
          {lacks || typeof aside === 'string' ? <span className="muted small">{lacks ?? aside}</span> : aside}
          {sending.isPending && <Spinner />}
        </>
      }
    />
  );
}

interface PromptProps<Result> extends Omit<Props<string, Result>, 'form' | 'read' | 'children'> {
  field: Omit<ComponentProps<typeof TextField>, 'value' | 'onChange' | 'name'>;
  initial?: string;
  /** Stands above the field. */
  children?: ReactNode;
}

/** Asks for one line of text, which may not be blank. */
export function PromptDialog<Result>({ field, initial = '', children, ...dialog }: PromptProps<Result>): ReactElement {
  const form = useForm({ text: initial });
  const text = form.values.text.trim();
  return (
    <FormDialog {...dialog} form={form} read={() => text} isDisabled={text === ''}>
      {children}
      <form.Text name="text" autoFocus {...field} />
    </FormDialog>
  );
}

/** A button, and the dialog that it opens. */
export function DialogButton({
  dialog,
  ...button
}: ComponentProps<typeof Button> & { dialog: (close: () => void) => ReactNode }): ReactElement {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onPress={() => setOpen(true)} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}
