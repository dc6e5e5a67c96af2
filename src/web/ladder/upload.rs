//! `POST LINKupload?name=FILE`: streaming a student's file to the disk, and telling them how it did.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, BodyDataStream};
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bot_arbiter_core::internal::{LadderService, Reader, UploadRefusal};
use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::pages::state_of;
use super::routes::{Shared, Who, member};
use crate::web::guard::declared_length;
use crate::web::refusal::{Refusal, Reply, off_thread};

/// The time for the whole of an upload, and for each next part of it.
const UPLOAD_TIME: Duration = Duration::from_secs(300);
const PART_TIME: Duration = Duration::from_secs(30);
/// How long the reply waits for the checklist.
const CHECK_WAIT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// How long the rest of a refused upload is read and thrown away, since a client that is cut off in
/// mid-send may never read the refusal.
const DRAIN_TIME: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
pub(super) struct FileName {
    name: String,
}

pub(super) async fn receive(
    State(site): Shared,
    Extension(reader): Who,
    name: Result<Query<FileName>, QueryRejection>,
    headers: HeaderMap,
    body: Body,
) -> Reply {
    let (name, mut parts) =
        (name.map(|query| query.0.name).unwrap_or_default(), body.into_data_stream());
    let (member, version) = match store(&site.service, reader, name, &headers, &mut parts).await {
        Ok(stored) => stored,
        Err(refusal) => {
            tokio::spawn(timeout(DRAIN_TIME, async move {
                while let Some(Ok(_)) = parts.next().await {}
            }));
            return Ok(refusal);
        }
    };
    let (until, member) = (Instant::now() + CHECK_WAIT, Arc::<str>::from(member));
    loop {
        let (service, member) = (Arc::clone(&site.service), Arc::clone(&member));
        let found =
            off_thread(move || outcome(&service, &member, version)).await?.unwrap_or_default();
        if found["state"] != "unchecked" || Instant::now() >= until {
            return Ok(([(header::CONTENT_TYPE, "application/json")], format!("{found:#}\n"))
                .into_response());
        }
        sleep(POLL_INTERVAL).await;
    }
}

/// Stores the file, and gives its student's name and its version's number.
async fn store(
    service: &Arc<LadderService>,
    reader: Reader,
    name: String,
    headers: &HeaderMap,
    parts: &mut BodyDataStream,
) -> Result<(String, usize), Response> {
    let refuse = |status, why: &str| Refusal::new(status, why).into_response();
    let member = member(reader).map_err(Refusal::into_response)?;
    if headers
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/"))
    {
        let why =
            "Send the file itself as the body, not a form. With curl, use --data-binary @FILE.";
        return Err(refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, why));
    }
    let (service, owner, declared) =
        (Arc::clone(service), member.clone(), declared_length(headers));
    let mut upload = step(move || service.begin_upload(&owner, &name, declared)).await?;
    let until = Instant::now() + UPLOAD_TIME;
    loop {
        let part = match timeout_at(until.min(Instant::now() + PART_TIME), parts.next()).await {
            Ok(None) => return Ok((member, step(|| upload.finish()).await?)),
            Ok(Some(Ok(part))) => part,
            _ => {
                return Err(refuse(
                    StatusCode::REQUEST_TIMEOUT,
                    "The file did not all arrive, so it is not kept.",
                ));
            }
        };
        upload = step(move || upload.write(&part).map(|()| upload)).await?;
    }
}

/// Does one step of an upload, off the thread that serves.
async fn step<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, UploadRefusal> + Send + 'static,
) -> Result<T, Response> {
    off_thread(work).await.map_err(Refusal::into_response)?.map_err(|refusal| {
        let status = match refusal {
            UploadRefusal::BadName | UploadRefusal::Empty => StatusCode::BAD_REQUEST,
            UploadRefusal::Late(_) => StatusCode::FORBIDDEN,
            UploadRefusal::TooLarge(_) | UploadRefusal::OverQuota(_) => {
                StatusCode::PAYLOAD_TOO_LARGE
            }
            UploadRefusal::TooOften { .. } => StatusCode::TOO_MANY_REQUESTS,
            UploadRefusal::NotStored => StatusCode::INSUFFICIENT_STORAGE,
        };
        let mut response = Refusal::new(status, refusal.to_string()).into_response();
        if let UploadRefusal::TooOften { wait, .. } = refusal {
            response.headers_mut().insert(header::RETRY_AFTER, wait.as_secs().into());
        }
        response
    })
}

/// What has become of the upload that is the `version` with this number of the member called `name`.
pub(super) fn outcome(service: &LadderService, name: &str, version: usize) -> Option<Value> {
    let (upload, state, stands, message) = service.read(|board| {
        let all = board.profile(name);
        let (own, standing) =
            (all.versions.get(version.checked_sub(1)?)?, all.versions.iter().find(|it| it.stands));
        let fate = match (state_of(own), own.same_as) {
            ("unchecked", _) => "is kept, and is being checked".into(),
            ("rejected", _) => "cannot play".into(),
            (_, Some(earlier)) => format!("is the same as version {earlier}, and shares its games"),
            ("faulty", _) => "will play, but fails a check that loses games".into(),
            _ => String::from("will play"),
        };
        let standing = standing.map(|it| match all.chosen {
            Some(_) => format!(" Version {} stands, since you chose it.", it.number),
            None => format!(" Version {} stands.", it.number),
        });
        let message = format!("Version {version} {fate}.{}", standing.unwrap_or_default());
        Some((own.upload?.0, state_of(own), own.stands, message))
    })?;
    let checklist = service.checklist(upload);
    Some(json!({
        "version": version,
        "state": state,
        "stands": stands,
        "message": message,
        "checks": checklist.checks,
        "complete": checklist.complete,
    }))
}
