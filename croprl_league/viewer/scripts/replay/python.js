/** A test that feeds a bot this seat's whole history, since a bot that keeps state can't be asked one step alone. */
export function pythonSnippet(story, step, seat, fileName) {
  const bot = /^[\w-]+$/.test(story.names[seat]) ? story.names[seat] : "mybot";
  return `import croprl_league as crl

# Seat ${seat} at step ${step}: passes once your bot answers differently. Set the paths of the replay and the bot.
turn = crl.debug(${JSON.stringify(fileName)}, "${bot}.py", seat=${seat}, step=${step})
assert turn.action != turn.recorded
`;
}
