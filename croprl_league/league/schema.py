"""The tables of results.sqlite."""

APPLICATION_ID = 0x43524C47  # "CRLG"

# The database's format version is the number of these that it has had. Once released, one never changes.
MIGRATIONS = (
    """
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE bots (id INTEGER PRIMARY KEY, name TEXT NOT NULL, digest TEXT NOT NULL);
    CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        series TEXT NOT NULL,     -- games that are ranked together
        number INTEGER NOT NULL,  -- within the series; being unique, it keeps a game from counting twice
        seed INTEGER NOT NULL,
        climate TEXT NOT NULL,
        steps INTEGER NOT NULL,
        replay TEXT,              -- relative to the folder
        finished_at REAL NOT NULL,
        UNIQUE (series, number)
    );
    CREATE TABLE seats (
        game INTEGER NOT NULL REFERENCES games,
        seat INTEGER NOT NULL,
        bot INTEGER NOT NULL REFERENCES bots,
        score REAL,               -- null after a failure
        status TEXT NOT NULL,
        slowest_step REAL NOT NULL,
        illegal_actions INTEGER NOT NULL,
        PRIMARY KEY (game, seat)
    ) WITHOUT ROWID;
    CREATE INDEX seats_by_bot ON seats (bot, game);
    CREATE TABLE seat_details (   -- apart, so that ranking reads only small rows
        game INTEGER NOT NULL REFERENCES games,
        seat INTEGER NOT NULL,
        details TEXT NOT NULL,    -- JSON of SeatDetails
        PRIMARY KEY (game, seat)
    );
    """,
    """
    CREATE TABLE bot_copies (     -- by content, so that a run needs nothing from outside its folder
        digest TEXT PRIMARY KEY,
        details TEXT NOT NULL     -- JSON; see bot_copies.py
    );
    CREATE TABLE bot_files (
        digest TEXT NOT NULL REFERENCES bot_copies,
        path TEXT NOT NULL,
        content BLOB NOT NULL,
        UNIQUE (digest, path)
    );
    CREATE TABLE lab_members (    -- empty but in a lab; see lab/members.py
        bot INTEGER PRIMARY KEY REFERENCES bots,
        family TEXT,
        lineage TEXT NOT NULL,
        added TEXT NOT NULL,
        git_commit TEXT,
        retired INTEGER NOT NULL
    );
    CREATE TABLE packed_seats (   -- `seats` again, in arrays that load quickly; see results/seats.py
        series TEXT NOT NULL,
        last_game INTEGER NOT NULL,
        climates TEXT NOT NULL,
        seats BLOB NOT NULL,
        PRIMARY KEY (series, last_game)
    );
    CREATE TABLE noted_seats (    -- only those whose bots attached notes to their answers
        game INTEGER NOT NULL REFERENCES games,
        seat INTEGER NOT NULL,
        fallbacks INTEGER NOT NULL,
        prompt_tokens INTEGER NOT NULL,
        completion_tokens INTEGER NOT NULL,
        PRIMARY KEY (game, seat)
    ) WITHOUT ROWID;
    INSERT OR IGNORE INTO facts
        SELECT 'game', json_quote(json_extract(value, '$.conditions.game')) FROM facts WHERE name = 'plan';
    -- Format 1 gave a failure the step after the one that the bot failed to answer.
    UPDATE seat_details SET details = json_set(details, '$.failure.step', json_extract(details, '$.failure.step') - 1)
        WHERE (game, seat) IN (SELECT game, seat FROM seats WHERE score IS NULL);
    """,
)
