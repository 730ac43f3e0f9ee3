import { useMutation } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { Dialog } from '../../components/Dialog.tsx';
import { TextArea, TextField } from '../../components/Fields.tsx';
import { api } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';

const EMPTY = { title: '', url: '', day: '', time: '', text: '' };

export function AddSourceDialog({ round, onClose }: { round: string; onClose: () => void }): ReactElement {
  const [form, setForm] = useState(EMPTY);
  const add = useMutation(
    api.research.add.mutationOptions({
      meta: { showsOwnError: true },
      onSuccess({ warning }) {
        if (warning) toast(warning);
        onClose();
      },
    }),
  );
  const field = (name: keyof typeof EMPTY): { value: string; onChange: (value: string) => void } => ({
    value: form[name],
    onChange: (value) => setForm((earlier) => ({ ...earlier, [name]: value })),
  });

  function onSubmit(): void {
    const { title, url, day, time, text } = form;
    const publishedAt = day ? new Date(`${day}T${time || '00:00'}`).toISOString() : undefined;
    add.mutate({ round, title, url: url.trim() || undefined, publishedAt, text });
  }

  return (
    <Dialog
      title="Add a source"
      onClose={onClose}
      error={add.error}
      submit={{ label: 'Add', isDisabled: form.title.trim() === '' || add.isPending, onSubmit }}
    >
      <TextField label="Title" autoFocus maxLength={500} {...field('title')} />
      <TextField label="Address" type="url" placeholder="Optional" maxLength={2000} {...field('url')} />
      <div className="columns">
        <TextField
          label="Published on"
          type="date"
          max="9999-12-31"
          hint="Optional. Without it the source is undated."
          {...field('day')}
        />
        <TextField
          label="Local time"
          type="time"
          disabled={form.day === ''}
          hint="The start of that day, if left empty."
          {...field('time')}
        />
      </div>
      <TextArea
        label="Text"
        rows={7}
        hint="What forecasters will read. Reckoner does not fetch the page."
        {...field('text')}
      />
    </Dialog>
  );
}
