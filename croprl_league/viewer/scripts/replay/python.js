const PYTHON_CONSTANTS = { true: "True", false: "False", null: "None" };

/** Indented JSON, with the three constants that Python spells differently. Strings are matched only to skip them. */
function pythonLiteral(value) {
  const json = JSON.stringify(value, null, 4);
  return json.replace(/"(?:[^"\\]|\\.)*"|true|false|null/g, (token) => PYTHON_CONSTANTS[token] ?? token);
}

/** Python that rebuilds a bot's two arguments at this step, and what it answered. */
export function pythonSnippet(story, step, seat) {
  return `from kaggle_environments.utils import structify

# Seat ${seat} at step ${step}. Call your bot with agent(obs, config).
obs = structify(${pythonLiteral(story.seen(step, seat))})
config = structify(${pythonLiteral(story.config)})
answered = ${pythonLiteral(story.steps[step][seat].action ?? null)}
`;
}
