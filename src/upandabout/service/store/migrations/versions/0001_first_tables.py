"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "homes",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", WHOLE, nullable=False),
        sa.Column("settings", sa.Text(), nullable=False),
        sa.Column("earlier_settings", sa.Text(), nullable=False),
        sa.Column("care", sa.Text(), nullable=False),
        sa.Column("outlook", sa.Text(), nullable=True),
        sa.Column("judged_at", WHOLE, nullable=False),
        sa.Column("due_at", WHOLE, nullable=False),
        sa.Column("deadline", WHOLE, nullable=True),
        sa.Column("revision", WHOLE, nullable=False),
        sa.Column("failing_since", WHOLE, nullable=True),
        sa.Column("history_at", WHOLE, nullable=True),
        sa.Column("expired_before", WHOLE, nullable=True),
        sa.Column("is_being_erased", sa.Boolean(), nullable=False),
        sa.Column("greeted_on", sa.Date(), nullable=True),
        sa.Column("away_since", WHOLE, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_homes")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_homes_due_at"), "homes", ["due_at"], unique=False)
    op.create_table(
        "installation",
        sa.Column("id", WHOLE, autoincrement=False, nullable=False),
        sa.Column("options", sa.Text(), nullable=False),
        sa.Column("telegram_offset", WHOLE, nullable=False),
        sa.Column("telegram_bot", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_installation")),
    )
    op.create_table(
        "alerts",
        sa.Column("home_id", WHOLE, nullable=False),
        sa.Column("raised_at", WHOLE, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("cleared_at", WHOLE, nullable=True),
        sa.Column("message", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["home_id"], ["homes.id"], name=op.f("fk_alerts_home_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("home_id", "raised_at", "kind", "channel", name=op.f("pk_alerts")),
    )
    op.create_table(
        "arrivals",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("home_id", WHOLE, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("reports", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["home_id"], ["homes.id"], name=op.f("fk_arrivals_home_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_arrivals")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_arrivals_home_id_id"), "arrivals", ["home_id", "id"], unique=False)
    op.create_table(
        "audit",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("at", WHOLE, nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("home_id", WHOLE, nullable=True),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["home_id"], ["homes.id"], name=op.f("fk_audit_home_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_audit_home_id_at"), "audit", ["home_id", "at"], unique=False)
    op.create_table(
        "blocks",
        sa.Column("home_id", WHOLE, nullable=False),
        sa.Column("start", WHOLE, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("changed_at", WHOLE, nullable=False),
        sa.Column("rows", WHOLE, nullable=False),
        sa.Column("reports", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["home_id"], ["homes.id"], name=op.f("fk_blocks_home_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("home_id", "start", "channel", name=op.f("pk_blocks")),
    )
    op.create_table(
        "channels",
        sa.Column("home_id", WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("interval_s", WHOLE, nullable=True),
        sa.ForeignKeyConstraint(
            ["home_id"], ["homes.id"], name=op.f("fk_channels_home_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("home_id", "name", name=op.f("pk_channels")),
    )
    op.create_table(
        "contacts",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("home_id", WHOLE, nullable=False),
        sa.Column("position", WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("addresses", sa.Text(), nullable=False),
        sa.Column("telegram_id", WHOLE, nullable=True),
        sa.Column("is_resident", sa.Boolean(), nullable=False),
        sa.Column("morning_message", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["home_id"], ["homes.id"], name=op.f("fk_contacts_home_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_contacts")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_contacts_home_id"), "contacts", ["home_id"], unique=False)
    op.create_index(op.f("ix_contacts_telegram_id"), "contacts", ["telegram_id"], unique=False)
    op.create_table(
        "days",
        sa.Column("home_id", WHOLE, nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("day", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["home_id"], ["homes.id"], name=op.f("fk_days_home_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("home_id", "date", name=op.f("pk_days")),
    )
    op.create_table(
        "feeds",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("home_id", WHOLE, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("config", sa.Text(), nullable=False),
        sa.Column("memory", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["home_id"], ["homes.id"], name=op.f("fk_feeds_home_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_feeds")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_feeds_home_id"), "feeds", ["home_id"], unique=False)
    op.create_table(
        "incidents",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("home_id", WHOLE, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=True),
        sa.Column("raised_at", WHOLE, nullable=False),
        sa.Column("opened_at", WHOLE, nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("alert_is_open", sa.Boolean(), nullable=False),
        sa.Column("alert_is_recorded", sa.Boolean(), nullable=False),
        sa.Column("next_step_at", WHOLE, nullable=True),
        sa.Column("asked", sa.Text(), nullable=False),
        sa.Column("also_told", sa.Text(), nullable=False),
        sa.Column("asked_at", WHOLE, nullable=True),
        sa.Column("awaited_message_id", WHOLE, nullable=True),
        sa.Column("follow_up", sa.Text(), nullable=True),
        sa.Column("follow_up_at", WHOLE, nullable=True),
        sa.Column("hurried_at", WHOLE, nullable=True),
        sa.Column("acknowledged_at", WHOLE, nullable=True),
        sa.Column("acknowledged_by", sa.Text(), nullable=True),
        sa.Column("acknowledged_by_contact", WHOLE, nullable=True),
        sa.Column("closed_at", WHOLE, nullable=True),
        sa.Column("closure", sa.Text(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["home_id"], ["homes.id"], name=op.f("fk_incidents_home_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_incidents")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_incidents_awaited_message_id"), "incidents", ["awaited_message_id"], unique=False
    )
    op.create_index(op.f("ix_incidents_follow_up_at"), "incidents", ["follow_up_at"], unique=False)
    op.create_index(
        op.f("ix_incidents_home_id_alert_is_open"), "incidents", ["home_id", "alert_is_open"], unique=False
    )
    op.create_index(
        op.f("ix_incidents_home_id_closed_at"), "incidents", ["home_id", "closed_at"], unique=False
    )
    op.create_index(op.f("ix_incidents_next_step_at"), "incidents", ["next_step_at"], unique=False)
    op.create_table(
        "saved_states",
        sa.Column("home_id", WHOLE, nullable=False),
        sa.Column("at", WHOLE, nullable=False),
        sa.Column("state", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["home_id"], ["homes.id"], name=op.f("fk_saved_states_home_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("home_id", "at", name=op.f("pk_saved_states")),
    )
    op.create_table(
        "tokens",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("home_id", WHOLE, nullable=True),
        sa.Column("created_at", WHOLE, nullable=False),
        sa.ForeignKeyConstraint(
            ["home_id"], ["homes.id"], name=op.f("fk_tokens_home_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tokens")),
        sa.UniqueConstraint("digest", name=op.f("uq_tokens_digest")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_tokens_home_id"), "tokens", ["home_id"], unique=False)
    op.create_table(
        "links",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("incident_id", WHOLE, nullable=False),
        sa.Column("contact_id", WHOLE, nullable=False),
        sa.Column("expires_at", WHOLE, nullable=False),
        sa.ForeignKeyConstraint(
            ["contact_id"], ["contacts.id"], name=op.f("fk_links_contact_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["incident_id"], ["incidents.id"], name=op.f("fk_links_incident_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_links")),
    )
    op.create_index(op.f("ix_links_contact_id"), "links", ["contact_id"], unique=False)
    op.create_index(op.f("ix_links_incident_id"), "links", ["incident_id"], unique=False)
    op.create_table(
        "messages",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("home_id", WHOLE, nullable=False),
        sa.Column("contact_id", WHOLE, nullable=True),
        sa.Column("incident_id", WHOLE, nullable=True),
        sa.Column("asks_for_answer", sa.Boolean(), nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("created_at", WHOLE, nullable=False),
        sa.Column("expires_at", WHOLE, nullable=False),
        sa.Column("delivery", sa.Text(), nullable=False),
        sa.Column("attempts", WHOLE, nullable=False),
        sa.Column("next_attempt_at", WHOLE, nullable=True),
        sa.Column("sent_at", WHOLE, nullable=True),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("dead_servers", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["contact_id"], ["contacts.id"], name=op.f("fk_messages_contact_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["home_id"], ["homes.id"], name=op.f("fk_messages_home_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["incident_id"], ["incidents.id"], name=op.f("fk_messages_incident_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_messages")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_messages_contact_id"), "messages", ["contact_id"], unique=False)
    op.create_index(op.f("ix_messages_home_id"), "messages", ["home_id"], unique=False)
    op.create_index(op.f("ix_messages_incident_id"), "messages", ["incident_id"], unique=False)
    op.create_index(op.f("ix_messages_next_attempt_at"), "messages", ["next_attempt_at"], unique=False)
