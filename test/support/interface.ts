import type { CommandUnknownOpts as Command } from '@commander-js/extra-typings';
import { getEventIteratorSchemaDetails, isContractProcedure } from '@orpc/contract';
import { z } from 'zod';

// All that a program may rely on, as one name a line.

/** Each field, and each value of a choice that a caller may send. */
function fieldsIn(schema: any, path: string, withChoices: boolean): string[] {
  const inside = (part: any, step = '') => (part ? fieldsIn(part, path + step, withChoices) : []);
  const choices = withChoices ? (schema.enum ?? ('const' in schema ? [schema.const] : [])) : [];
  return [
    ...choices.map((choice: unknown) => `${path}=${JSON.stringify(choice)}`),
    ...(schema.anyOf ?? schema.oneOf ?? schema.allOf ?? []).flatMap((part: any) => inside(part)),
    ...inside(schema.items, '[]'),
    ...inside(schema.additionalProperties, '{}'),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, part]) => [
      `${path}.${name}`,
      ...inside(part, `.${name}`),
    ]),
  ];
}

function fieldsOf(schema: any, path: string, io: 'input' | 'output'): string[] {
  const stream = schema && getEventIteratorSchemaDetails(schema);
  const value = stream ? (stream.returns ?? stream.yields) : schema;
  return value ? fieldsIn(z.toJSONSchema(value, { io, unrepresentable: 'any' }), path, io === 'input') : [];
}

export function namesInContract(node: object, path: string): string[] {
  if (!isContractProcedure(node)) {
    return Object.entries(node).flatMap(([name, child]) => namesInContract(child, `${path}/${name}`));
  }
  const { inputSchema, outputSchema, route } = node['~orpc'];
  return [
    route.path ? `${path} ${route.method} ${route.path}` : path,
    ...new Set([
      ...fieldsOf(inputSchema, `${path} takes `, 'input'),
      ...fieldsOf(outputSchema, `${path} gives `, 'output'),
    ]),
  ];
}

export function namesInCommand(command: Command, parents: string[] = []): string[] {
  const path = [...parents, command.name()];
  const options = command.options.flatMap(({ long, argChoices = [] }) => [
    long,
    ...argChoices.map((one) => `${long} ${one}`),
  ]);
  const places = command.registeredArguments.flatMap(({ argChoices = [] }, place) => [
    `$${place + 1}`,
    ...argChoices.map((one) => `$${place + 1} ${one}`),
  ]);
  return [
    ...['', ...options, ...places].map((name) => `${path.join(' ')} ${name}`.trim()),
    ...command.commands.flatMap((child) => namesInCommand(child, path)),
  ];
}
