create table room_message (
    id bigint generated always as identity primary key,
    sender varchar(20) not null references account,
    -- As in message: what is sent again is stored, and published, once.
    token uuid not null,
    text varchar(2000) not null,
    sent_at timestamp with time zone not null default current_timestamp,
    unique (sender, token)
);
