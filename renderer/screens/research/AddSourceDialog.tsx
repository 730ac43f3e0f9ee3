import type { ReactElement } from 'react';
import { FormDialog, useForm } from '../../components/Form.tsx';
import { client } from '../../state/api.ts';
import { toast } from '../../state/toasts.ts';

export function AddSourceDialog({ round }: { round: string }): ReactElement {
  const form = useForm({ title: '', url: '', day: '', time: '', text: '' });
  const { title, url, day, time, text } = form.values;
  async function add(): Promise<void> {
    const publishedAt = day ? new Date(`${day}T${time || '00:00'}`).toISOString() : undefined;
    const { warning } = await client.research.add({ round, title, url: url.trim() || undefined, publishedAt, text });
    if (warning) toast(warning);
  }

  return (
    <FormDialog title="Add a source" label="Add" form={form} isDisabled={title.trim() === ''} onSubmit={add}>
      <form.Text name="title" label="Title" autoFocus maxLength={500} />
      <form.Text name="url" label="Address" type="url" placeholder="Optional" maxLength={2000} />
      <div className="columns">
        <form.Text
          name="day"
          label="Published on"
          type="date"
          max="9999-12-31"
          hint="Optional. Without it the source is undated."
        />
        <form.Text
          name="time"
          label="Local time"
          type="time"
          disabled={day === ''}
          hint="The start of that day, if left empty."
        />
      </div>
      <form.Area
        name="text"
        label="Text"
        rows={7}
        hint="What forecasters will read. Reckoner does not fetch the page."
      />
    </FormDialog>
  );
}
