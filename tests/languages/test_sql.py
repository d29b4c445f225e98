"""The procedures of SQL's dialects, and their calls."""

import textwrap

from codemap import check_calls, imports

from whydb.sources.code.languages import language_of
from whydb.sources.code.parse import parse_code


def lines(text):
    """`{name: (first line, last line)}`."""
    code = parse_code(language_of("a.sql"), textwrap.dedent(text).lstrip("\n"))
    assert not code.flaws
    return {symbol.name: (symbol.line, symbol.end_line) for symbol in code.symbols}


def test_a_tsql_procedure_lasts_to_the_end_of_its_batch():
    text = """
        CREATE TABLE [port].[Ferry Line] ([Id] INT, [Name] NVARCHAR(20)) ON [PRIMARY]
        CREATE UNIQUE NONCLUSTERED INDEX [ByName] ON [port].[Ferry Line] ([Name])
        GO
        CREATE OR ALTER PROC [port].[Cancel] @Id INT = 1 WITH EXECUTE AS OWNER
        AS
            SET NOCOUNT ON;
            CREATE TABLE #Late (Id INT);
            BEGIN TRAN; DELETE FROM [port].[Ferry Line]; COMMIT;
        go
        ALTER PROCEDURE dbo.Count AS
        BEGIN
            IF 1 = 1 BEGIN SELECT CASE WHEN 1 = 1 THEN 'GO; END' END; END
            IF 2 = 2 SELECT 2;
        END;
        GRANT EXECUTE ON dbo.Count TO desk;
        ALTER FUNCTION other() OWNER TO desk;
        """
    assert lines(text) == {
        "FerryLine": (1, 1),
        "ByName": (2, 2),
        "Cancel": (4, 8),
        "Count": (10, 14),
    }


def test_other_dialects_end_their_routines_in_their_own_ways():
    text = """
        CREATE FUNCTION "quoted"(a int) RETURNS int LANGUAGE plpgsql AS $body$
        BEGIN
          CREATE TEMP TABLE scratch (a int);
        END $body$;
        DO $$ BEGIN CREATE TYPE mood AS ENUM ('a'); END $$;
        CREATE FUNCTION short() RETURNS int RETURN 1;
        CREATE TRIGGER logged AFTER INSERT ON a REFERENCING NEW TABLE AS added
          EXECUTE FUNCTION short();
        CREATE TRIGGER IF NOT EXISTS counted AFTER INSERT ON a BEGIN
          UPDATE b SET n = CASE WHEN n THEN 1 END;
        END;
        CREATE INDEX ON a (b);
        DELIMITER //
        CREATE DEFINER=`root`@`localhost` PROCEDURE `repeat_it`(IN n INT)
        BEGIN
          IF n THEN SELECT 1; END IF;
        END//
        DELIMITER ;
        CREATE OR REPLACE PROCEDURE raise_pay(n NUMBER) IS
          total NUMBER;
        BEGIN
          NULL;
        END raise_pay;
        /
        -- CREATE TABLE commented (a int);
        """
    assert lines(text) == {
        "quoted": (1, 4),
        "mood": (5, 5),
        "short": (6, 6),
        "logged": (7, 8),
        "counted": (9, 11),
        "repeat_it": (14, 17),
        "raise_pay": (19, 23),
    }


def test_procedures_call_each_other_in_any_case(repo):
    check_calls(
        repo,
        {
            "tables.sql": "CREATE TABLE [port].[Crossing] (Id INT)\nGO\n",
            "log.sql": """
                CREATE PROCEDURE [port].[WriteLog] AS SELECT 1
                GO
                CREATE FUNCTION port.Fare(@a INT) RETURNS INT AS BEGIN RETURN 1 END
                GO
                """,
            "cancel.sql": """
                CREATE PROCEDURE Cancel AS
                EXEC [port].[WriteLog] @a = 1 -- -> WriteLog
                EXECUTE @status = port.writelog -- -> WriteLog
                SELECT port.FARE(1), 'Fare(2)' -- -> Fare
                INSERT INTO port.Crossing (Id) VALUES (1) -- -> nothing
                GO
                DROP FUNCTION Fare(int); -- -> nothing
                """,
            "postgres.sql": """
                CREATE FUNCTION notify() RETURNS trigger AS $$
                DECLARE n int := fare(1); -- -> Fare
                BEGIN
                  IF n > 0 THEN PERFORM public.fare(n); END IF; -- -> Fare
                  CALL cancel(); -- -> Cancel
                END $$ LANGUAGE plpgsql;
                CREATE TRIGGER t AFTER INSERT ON a EXECUTE PROCEDURE notify(); -- -> notify
                CREATE FUNCTION foreign_code() RETURNS int AS $$
                  return fare(1) # -> nothing
                $$ LANGUAGE plpython3u;
                """,
        },
    )
    assert imports(repo, "cancel.sql") == {"tables.sql", "log.sql"}


def test_the_uses_of_a_table_in_a_procedure_are_understood(repo):
    text = """
        CREATE TABLE [port].[Crossing] (Id INT)
        GO
        CREATE PROC Copy AS
        SET NOCOUNT ON -- For each Crossing.
        INSERT INTO port.Crossing (Id)
        SELECT Id FROM [port].[crossing]
        """
    repo.write({"a.sql": text})
    found = repo.memory.uses("Crossing")
    assert [(use.line, use.access) for use in found.uses] == [(5, "write"), (6, "read")]
    assert not found.warnings


def test_a_schema_may_be_a_placeholder_and_a_dump_may_escape_its_quotes():
    text = r"""
        CREATE FUNCTION @extschema@.first() RETURNS int AS $$ SELECT 1 $$ LANGUAGE sql;
        CREATE TABLE `${prefix}`.second (a int) ENGINE=InnoDB;
        INSERT INTO `second` VALUES ('it\' s');
        CREATE VIEW {{ schema }}.third AS SELECT 1 + 2;
        """
    assert lines(text) == {"first": (1, 1), "second": (2, 2), "third": (4, 4)}
