//! The fields of the types that a cluster serves.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
use tokio::sync::Mutex;

use super::catalog::root;
use super::{Api, Resource, refusal};
use crate::expr::Shape;
use crate::expr::openapi::{Document, Schema};
use crate::object::items;

/// Any group's document describes `metadata`, and this one's is small.
const SMALL_GROUP: &str = "coordination.k8s.io/v1";
const WHOLE: &str = "/openapi/v2";

pub struct Schemas {
    api: Api,
    /// By their paths. `None` for one that the server does not have.
    documents: Mutex<HashMap<String, Option<Arc<Document>>>>,
    /// Of Kubernetes' own types, which do not change, by their paths.
    shapes: Mutex<HashMap<String, Option<Shape>>>,
}

impl Schemas {
    pub fn new(api: Api) -> Self {
        Self { api, documents: Mutex::default(), shapes: Mutex::default() }
    }

    /// For a server that has been upgraded.
    pub async fn forget(&self) {
        self.documents.lock().await.clear();
        self.shapes.lock().await.clear();
    }

    /// `None` if the cluster publishes no schema of it.
    pub async fn shape(&self, resource: &Resource) -> Result<Option<Shape>> {
        // The OpenAPI document lags behind a CRD, so it is only for those who may not read that.
        if resource.is_custom()
            && let Some(schema) = self.defined(resource).await?
        {
            let document = self.document(SMALL_GROUP).await?.unwrap_or_default();
            return Ok(Some(document.object(&schema, &resource.kind, false)));
        }
        if let Some(shape) = self.shapes.lock().await.get(&resource.path(None)) {
            return Ok(shape.clone());
        }
        let document = self.document(&resource.api_version).await?;
        let shape = document.and_then(|document| document.shape(&resource.api_version, &resource.kind));
        self.shapes.lock().await.insert(resource.path(None), shape.clone());
        Ok(shape)
    }

    async fn defined(&self, resource: &Resource) -> Result<Option<Schema>> {
        let name = format!("{}.{}", resource.plural, resource.group());
        let path = format!("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/{name}");
        let definition = match self.api.get(&path).await {
            Err(error) if matches!(refusal(&error), Some(403 | 404)) => return Ok(None),
            found => found?,
        };
        let version = resource.api_version.rsplit('/').next();
        let served = items(&definition["spec"]["versions"]).iter().find(|it| it["name"].as_str() == version);
        let schema = served.map(|it| &it["schema"]["openAPIV3Schema"]);
        // A CRD from before 1.16 may keep every field, whatever its schema says.
        let binding =
            schema.filter(|it| it.is_object() && definition["spec"]["preserveUnknownFields"] != true);
        Ok(Some(binding.map(Schema::deserialize).transpose()?.unwrap_or_default()))
    }

    /// The group's own from 1.24, and the whole cluster's before.
    async fn document(&self, api_version: &str) -> Result<Option<Arc<Document>>> {
        let own = |api_version: &str| format!("/openapi/v3{}", root(api_version));
        let is_by_group = self.fetch(own(SMALL_GROUP)).await?.is_some();
        self.fetch(if is_by_group { own(api_version) } else { WHOLE.to_owned() }).await
    }

    async fn fetch(&self, path: String) -> Result<Option<Arc<Document>>> {
        let mut documents = self.documents.lock().await;
        if let Some(known) = documents.get(&path) {
            return Ok(known.clone());
        }
        let text = match self.api.text(&path).await {
            Err(error) if matches!(refusal(&error), Some(403 | 404)) => String::new(),
            text => text?,
        };
        // That is also the answer for a group that has just gone.
        let parse = move || (!text.is_empty()).then(|| serde_json::from_str(&text).map(Arc::new)).transpose();
        Ok(documents.entry(path).or_insert(tokio::task::spawn_blocking(parse).await??).clone())
    }
}
