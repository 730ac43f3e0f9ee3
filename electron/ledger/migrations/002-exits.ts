/** Like positions, exits are read straight from the entries, one trader's at a time. */
export const exits = `
CREATE INDEX entries_exits ON entries (seq) WHERE kind = 'exit';
CREATE INDEX entries_position_agents ON entries (body ->> 'agent') WHERE kind = 'position';
CREATE INDEX entries_exit_agents ON entries (body ->> 'agent') WHERE kind = 'exit';
`;
