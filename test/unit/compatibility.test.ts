import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { CommandUnknownOpts as Command } from '@commander-js/extra-typings';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { loadProgram } from '../../electron/cli/program.ts';
import { agentApi } from '../../shared/contract/agent-api.ts';
import { contract } from '../support/contract.ts';
import { namesInCommand, namesInContract } from '../support/interface.ts';
import { signaturesOf } from '../support/signatures.ts';

const RELEASED = new URL('../fixtures/format-1/interface.txt.gz', import.meta.url);

/** The list was made from the release itself, and is no snapshot: `--update` cannot take a name out of it. */
function missingFrom(program: Command, routes: object, agentRoutes: object) {
  const names = new Set([
    ...namesInCommand(program),
    ...namesInContract(routes, 'rpc'),
    ...namesInContract(agentRoutes, 'agents'),
  ]);
  return gunzipSync(readFileSync(RELEASED))
    .toString()
    .trim()
    .split('\n')
    .filter((name) => !names.has(name));
}

test('every command, option, route, tool and field of the release is still there', async () => {
  expect(missingFrom(await loadProgram(), contract, agentApi)).toEqual([]);
});

test('a command, a field or a tool that is taken away is named', async () => {
  const add = contract.agents.add.output(z.object({ name: z.string() }));
  const routes = { ...contract, agents: { ...contract.agents, add } };
  expect(missingFrom(await loadProgram('score'), routes, { ...agentApi, whoami: {} })).toEqual(
    expect.arrayContaining(['reckoner export --withhold', 'rpc/agents/add gives .token', 'agents/whoami GET /me']),
  );
});

// The snapshots show a change of the interface in review, with its help and its types.

function helpOf(command: Command): string[] {
  command.configureHelp({ helpWidth: 120 });
  return [command.helpInformation(), ...command.commands.flatMap(helpOf)];
}

test('the command line is as its snapshot has it', async () => {
  await expect(helpOf(await loadProgram()).join('\n')).toMatchFileSnapshot('../snapshots/command-line.txt');
});

test('the routes, and the fields that they take and that --json prints, are as their snapshot has them', async () => {
  await expect(signaturesOf(contract)).toMatchFileSnapshot('../snapshots/routes.txt');
});
